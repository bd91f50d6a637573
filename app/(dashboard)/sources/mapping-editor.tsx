"use client";

import { useEffect, useState } from "react";
import { Button } from "@/app/_components/button";
import { CodeBlock } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { ErrorText } from "@/app/_components/fields";
import { Actions } from "@/app/_components/section";
import { sessionHeaders } from "@/app/_components/session";
import type { Mapping } from "@/lib/model/config/sources";
import type { FieldChoices } from "@/lib/model/rows/fields";
import type { Preview } from "@/lib/services/ingest/load/preview";
import { configText, type Draft, EMPTY_DRAFT, guessedDraft, mappingOf } from "./mapping-draft";
import { MappingFields } from "./mapping-fields";
import { PreviewTable } from "./preview-table";

interface MappingEditorProps {
  fields: FieldChoices;
  previewPath: string;
  previewBody?: object;
  submit: { label: string; run(mapping: Mapping): void; pending: boolean; error?: string };
}

const TYPING_PAUSE_MS = 250;

/** Column pickers above a preview that follows them. */
export function MappingEditor({ fields, previewPath, previewBody, submit }: MappingEditorProps) {
  const [edited, setEdited] = useState<Draft>();
  const draft = edited ?? EMPTY_DRAFT;
  const mapping = mappingOf(draft);
  const { preview, error, isCurrent } = usePreview(previewPath, JSON.stringify({ ...previewBody, mapping }));
  if (preview && !edited) setEdited(guessedDraft(preview, fields));
  if (!preview) return error ? <ErrorText>{error}</ErrorText> : <p className="text-muted">Reading the first rows…</p>;

  const canLoad =
    isCurrent && !error && !submit.pending && (preview.readable > 0 || (!preview.complete && preview.refused === 0));
  return (
    <>
      <MappingFields draft={draft} onChange={setEdited} fields={fields} preview={preview} />
      <PreviewTable preview={preview} />
      <Actions>
        <Button variant="primary" aria-disabled={!canLoad} onClick={() => canLoad && submit.run(mapping)}>
          {submit.label}
        </Button>
        <ErrorText>{error ?? submit.error}</ErrorText>
      </Actions>
      {Object.keys(mapping).length > 0 && (
        <Disclosure summary="Keep this mapping in dissent.yaml">
          <CodeBlock text={configText(mapping)} copy />
        </Disclosure>
      )}
    </>
  );
}

/** The last good preview stays on screen while the next is fetched, or fails. */
function usePreview(path: string, body: string) {
  const [state, setState] = useState<{ body?: string; preview?: Preview; error?: string }>({});
  useEffect(() => {
    const outdated = new AbortController();
    const settle = (change: { preview?: Preview; error?: string }) => {
      if (!outdated.signal.aborted) setState(({ preview }) => ({ preview, body, ...change }));
    };
    const timer = setTimeout(async () => {
      try {
        const response = await fetch(path, {
          method: "POST",
          headers: sessionHeaders(),
          body,
          signal: outdated.signal,
        });
        const answer = await response.json();
        settle(response.ok ? { preview: answer } : { error: answer.error });
      } catch {
        settle({ error: "The server did not answer. Check that it is running." });
      }
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [path, body]);
  return { ...state, isCurrent: state.body === body };
}
