"use client";

import { PenLine } from "lucide-react";
import type { FormEvent } from "react";
import { Button } from "@/app/_components/button";
import { ErrorText, Textarea } from "@/app/_components/fields";
import { Actions } from "@/app/_components/section";
import { useApi } from "@/app/_components/use-api";
import { keep, useKept } from "@/app/_components/use-kept";

export function SignOffForm({
  week,
  version,
  label,
  caution,
}: Record<"week" | "version" | "label" | "caution", string>) {
  const { post, pending, error } = useApi();

  const note = useKept(`sign-off ${week}`) ?? "";

  async function sign(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (!pending && (await post("/api/v1/review/sign-off", { week, version, note }))) keep(`sign-off ${week}`, null);
  }

  return (
    <form onSubmit={sign} className="card flex flex-col gap-3 p-4 print:hidden">
      <Textarea
        label="Closing note (optional)"
        value={note}
        onChange={(event) => keep(`sign-off ${week}`, event.target.value)}
        rows={2}
        maxLength={4000}
      />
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
