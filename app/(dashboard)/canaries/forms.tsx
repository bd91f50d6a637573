"use client";

import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/app/_components/button";
import { ErrorText, Input } from "@/app/_components/fields";
import { useApi } from "@/app/_components/use-api";
import { counted } from "@/lib/base/format";

const WHERE: Record<string, string> = {
  inbox: " Each will be made from a new draft of this agent's.",
  pull: " They wait to be pulled.",
};

/** `busy` while a run is under way, which a second press must not double. */
export function RunForm({
  maker,
  checker,
  via,
  busy,
}: Record<"maker" | "checker" | "via", string> & { busy: boolean }) {
  return (
    <PostForm<{ issued: number; exhausted: boolean }>
      action="run"
      label="Run canaries"
      busy={busy}
      body={({ count, challenger }) => ({
        maker,
        checker,
        count: Number(count),
        challenger: String(challenger ?? "").trim() || undefined,
      })}
      done={({ issued, exhausted }) =>
        issued === 0
          ? "No fresh canary is left."
          : `Started ${counted(issued, "canary", "canaries")}${exhausted ? ", which is all that were left" : ""}.${WHERE[via] ?? ""}`
      }
    >
      <Input
        hideLabel
        label="How many"
        name="count"
        type="number"
        min={1}
        max={1000}
        defaultValue={via === "inbox" ? 1 : 20}
        required
        className="w-20"
      />
      {via === "replay" && (
        <Input
          hideLabel
          label="Challenger model"
          name="challenger"
          placeholder="Challenger model (optional)"
          className="w-56"
        />
      )}
    </PostForm>
  );
}

export function WithdrawForm({ item }: { item: string }) {
  return (
    <PostForm action="withdraw" label="Withdraw" body={({ reason }) => ({ item, reason })} done={() => "Withdrawn."}>
      <Input
        label="Unfair? Say why, for the record, to take it out of every pair's figures"
        name="reason"
        required
        className="flex-1 basis-64"
      />
    </PostForm>
  );
}

export function PromoteForm() {
  return (
    <PostForm<{ maker: string }>
      action="promote"
      label="Make it a canary"
      body={(fields) => fields}
      done={({ maker }) => `It is now a canary for the checkers of ${maker}.`}
    >
      <Input label="Proposal's id" name="proposal" required className="flex-1 basis-40" />
      <Input label="What was wrong with it" name="reason" required className="flex-[2] basis-56" />
    </PostForm>
  );
}

interface PostFormProps<Answer> {
  action: string;
  label: string;
  busy?: boolean;
  body(fields: Record<string, unknown>): unknown;
  done(answer: Answer): string;
  children: ReactNode;
}

function PostForm<Answer>({ action, label, busy, body, done, children }: PostFormProps<Answer>) {
  const { post, pending, error } = useApi();
  const [message, setMessage] = useState<string>();

  async function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (pending || busy) return;
    const fields = Object.fromEntries(new FormData(event.currentTarget));
    const answer = await post<Answer>(`/api/v1/canaries/${action}`, body(fields));
    setMessage(answer && done(answer));
  }

  return (
    <form onSubmit={submit} className="flex max-w-2xl flex-col gap-1 print:hidden">
      <div className="flex flex-wrap items-end gap-2">
        {children}
        <Button type="submit" aria-disabled={pending || busy}>
          {label}
        </Button>
      </div>
      <p role="status" className="text-muted text-sm empty:sr-only">
        {message}
      </p>
      <ErrorText>{error}</ErrorText>
    </form>
  );
}
