import { Button } from "@/app/_components/button";
import { Input } from "@/app/_components/fields";

export function LookUpForm({ id }: { id?: string }) {
  return (
    <form action="/evidence/story" className="flex items-end gap-2 print:hidden">
      <Input
        label="What became of it? Paste any id, hash or recipient"
        name="id"
        required
        defaultValue={id}
        className="flex-1"
      />
      <Button type="submit">Look up</Button>
    </form>
  );
}
