"use client";

import type { FormEvent, ReactNode } from "react";
import { Button } from "./button";
import { ErrorText, Textarea } from "./fields";
import { Actions } from "./section";
import { useApi } from "./use-api";

interface ReasonFormProps {
  path: string;
  /** The rest of the request. */
  body?: object;
  /** The name under which the reason is posted. */
  field: string;
  label: string;
  required?: boolean;
  /** What the button says. */
  children: ReactNode;
}

/** An action that goes on the record with the owner's reason. */
export function ReasonForm({ path, body, field, label, required, children }: ReasonFormProps) {
  const { post, pending, error } = useApi();

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (!pending) post(path, { ...body, [field]: new FormData(event.currentTarget).get(field) });
  }

  // The key keeps a reason that was typed for one thing from being offered for another.
  return (
    <form key={path + JSON.stringify(body)} onSubmit={submit} className="card flex flex-col gap-3 p-4 print:hidden">
      <Textarea label={label} name={field} rows={2} maxLength={1000} required={required} />
      <Actions>
        <Button type="submit" aria-disabled={pending}>
          {children}
        </Button>
        <ErrorText>{error}</ErrorText>
      </Actions>
    </form>
  );
}
