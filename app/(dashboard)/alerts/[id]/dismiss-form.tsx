"use client";

import type { FormEvent } from "react";
import { Button } from "@/app/_components/button";
import { ErrorText, Textarea } from "@/app/_components/fields";
import { Actions } from "@/app/_components/section";
import { useApi } from "@/app/_components/use-api";

export function DismissForm({ id }: { id: string }) {
  const { post, pending, error } = useApi();

  function dismiss(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const note = new FormData(event.currentTarget).get("note");
    if (!pending) post(`/api/v1/alerts/${id}/dismiss`, { note });
  }

  return (
    <form onSubmit={dismiss} className="card flex flex-col gap-3 p-4 print:hidden">
      <Textarea label="Why (optional)" name="note" rows={2} maxLength={1000} />
      <Actions>
        <Button type="submit" aria-disabled={pending}>
          Dismiss this alert
        </Button>
        <ErrorText>{error}</ErrorText>
      </Actions>
    </form>
  );
}
