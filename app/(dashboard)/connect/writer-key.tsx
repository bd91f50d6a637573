"use client";

import { useEffect } from "react";
import { Button } from "@/app/_components/button";
import { CodeBlock } from "@/app/_components/code";
import { ErrorText } from "@/app/_components/fields";
import { Actions } from "@/app/_components/section";
import { useApi } from "@/app/_components/use-api";
import { keep, useKept } from "@/app/_components/use-kept";

interface WriterKeyProps {
  name: string;
  checkers?: string[];
  /** Set once the key has been made. */
  id?: string;
  /** A verdict has come with it, so its secret need not be kept any longer. */
  isUsed: boolean;
}

/** Makes a writer key once. The server keeps only its digest, so this tab keeps the secret until it has been used. */
export function WriterKey({ name, checkers, id, isUsed }: WriterKeyProps) {
  const { post, pending, error } = useApi();
  const secret = useKept(`key ${id}`);
  useEffect(() => {
    if (isUsed) keep(`key ${id}`, null);
  }, [isUsed, id]);

  async function make() {
    if (pending || (id && !window.confirm("Replace this key? Whatever uses the old one stops working."))) return;
    const made = await (id
      ? post<{ id: string; key: string }>(`/api/v1/keys/${id}/rotate`)
      : post<{ id: string; key: string }>("/api/v1/keys", { role: "writer", name, checkers }));
    if (made) keep(`key ${made.id}`, made.key);
  }

  if (secret) {
    return (
      <>
        <CodeBlock text={`export DISSENT_KEY=${secret}`} copy />
        <p className="text-muted text-sm">
          Set this where your pipeline runs. Only this tab shows it, and only until it is used.
        </p>
      </>
    );
  }
  return (
    <Actions>
      {id && (
        <p className="wrap-anywhere text-muted text-sm">The key “{name}” has been made, and is not shown again.</p>
      )}
      <Button small={Boolean(id)} variant={id ? "secondary" : "primary"} aria-disabled={pending} onClick={make}>
        {id ? "Replace the key" : "Make a writer key"}
      </Button>
      <ErrorText>{error}</ErrorText>
    </Actions>
  );
}
