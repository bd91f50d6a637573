"use client";

import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { CodeBlock } from "@/app/_components/code";
import { ErrorText, Input, Select } from "@/app/_components/fields";
import { useApi } from "@/app/_components/use-api";
import { splitNames } from "@/lib/model/access";

export function InviteForm() {
  return (
    <GrantForm path="/api/v1/invitations" action="Invite" shown="link">
      <Input label="Guest's name" name="name" required className="flex-1 basis-48" />
      <Select label="Invite as" name="role">
        <option value="auditor">auditor: reads everything</option>
        <option value="labeller">labeller: labels spot checks</option>
      </Select>
      <Input label="Days" name="days" type="number" min={1} max={365} defaultValue={14} required className="w-24" />
    </GrantForm>
  );
}

export function KeyForm() {
  const [isWriter, setWriter] = useState(true);
  return (
    <GrantForm path="/api/v1/keys" action="Create key" shown="key" onReset={() => setWriter(true)}>
      <Input label="Key's name" name="name" required className="flex-1 basis-48" />
      <Select label="Role" name="role" onChange={({ target }) => setWriter(target.value === "writer")}>
        <option value="writer">writer: sends logs</option>
        <option value="agent">agent: proposes and sends</option>
        <option value="auditor">auditor: reads everything</option>
        <option value="labeller">labeller: labels spot checks</option>
        <option value="owner">owner: may do anything</option>
      </Select>
      {isWriter && (
        <>
          <Input label="Only these sources (optional)" placeholder="a, b" name="source" className="flex-1 basis-48" />
          <Input label="Only these checkers (optional)" placeholder="a, b" name="checker" className="flex-1 basis-48" />
        </>
      )}
    </GrantForm>
  );
}

type Granted = { id: string; name: string; key?: string; login?: string };

/** Makes secrets, and shows each until the page is left. */
function GrantForm({
  path,
  action,
  shown,
  onReset,
  children,
}: {
  path: string;
  action: string;
  shown: string;
  onReset?(): void;
  children: ReactNode;
}) {
  const { post, pending, error } = useApi();
  const [granted, setGranted] = useState<Granted[]>([]);

  async function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (pending) return;
    const form = event.currentTarget;
    const { days, source, checker, ...fields } = Object.fromEntries(new FormData(form));
    const [sources, checkers] = [source, checker].map((names) => (names ? splitNames(String(names)) : undefined));
    const answer = await post<Granted>(path, { ...fields, sources, checkers, days: days && Number(days) });
    if (!answer) return;
    setGranted([answer, ...granted]);
    form.reset();
  }

  return (
    <>
      <form onSubmit={submit} onReset={onReset} className="flex max-w-4xl flex-wrap items-end gap-2 print:hidden">
        {children}
        <Button type="submit" aria-disabled={pending}>
          {action}
        </Button>
        <ErrorText>{error}</ErrorText>
      </form>
      <div role="status" className="flex flex-col gap-3 empty:hidden">
        {granted.map(({ id, name, key, login }) => (
          <Callout key={id} tone="info" title={`Copy the ${shown} for ${name} now. It is not shown again.`}>
            <CodeBlock text={key ?? login ?? ""} copy />
          </Callout>
        ))}
      </div>
    </>
  );
}
