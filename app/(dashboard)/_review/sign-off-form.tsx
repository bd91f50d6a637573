"use client";

import { PenLine } from "lucide-react";
import type { FormEvent } from "react";
import { Button } from "@/app/_components/button";
import { ErrorText, Textarea } from "@/app/_components/fields";
import { Actions } from "@/app/_components/section";
import { useApi } from "@/app/_components/use-api";

export function SignOffForm({
  week,
  version,
  label,
  caution,
}: Record<"week" | "version" | "label" | "caution", string>) {
  const { post, pending, error } = useApi();

  function sign(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const note = new FormData(event.currentTarget).get("note");
    if (!pending) post("/api/v1/review/sign-off", { week, version, note });
  }

  return (
    <form onSubmit={sign} className="card flex flex-col gap-3 p-4 print:hidden">
      <Textarea label="Closing note (optional)" name="note" rows={2} maxLength={4000} />
      <Actions>
        <Button type="submit" variant="primary" icon={PenLine} aria-disabled={pending}>
          {label}
        </Button>
        <p className="flex-1 basis-64 text-muted text-sm">{caution}</p>
        <ErrorText>{error}</ErrorText>
      </Actions>
    </form>
  );
}
