import { Button } from "@/app/_components/button";
import { Input } from "@/app/_components/fields";

export function LookUpForm({ id }: { id?: string }) {
  return (
    <form action="/evidence/story" className="flex items-end gap-2 print:hidden">
      <Input
        label="Proposal, token id, content hash or message id"
        name="id"
        required
        defaultValue={id}
        className="flex-1"
      />
      <Button type="submit">Look up</Button>
    </form>
  );
}
