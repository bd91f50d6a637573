"use client";

import { clsx } from "clsx";
import { FileUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { Button, buttonClass } from "@/app/_components/button";
import { ErrorText, Select } from "@/app/_components/fields";
import { Progress } from "@/app/_components/figures";
import { Card, Section } from "@/app/_components/section";
import { sessionHeaders } from "@/app/_components/session";
import { useApi } from "@/app/_components/use-api";
import type { Mapping } from "@/lib/model/config/sources";
import type { FieldChoices } from "@/lib/model/rows/fields";
import { importHref } from "./links";
import { MappingEditor } from "./mapping-editor";
import { sendFile } from "./send-file";

type Stage = { name: string; sent: number } | { name: string; id: string } | { error?: string };

/** Takes a file, shows how it would be read, and loads it. */
export function Upload({ fields, sources }: { fields: FieldChoices; sources: string[] }) {
  const [stage, setStage] = useState<Stage>({});

  async function choose(file?: File) {
    if (!file) return;
    const name = file.name.slice(0, 200);
    setStage({ name, sent: 0 });
    const outcome = await sendFile(file, (sent) => setStage({ name, sent }));
    setStage("id" in outcome ? { name, id: outcome.id } : outcome);
  }

  if ("id" in stage) {
    return (
      <Section title="Upload">
        <Reading {...stage} fields={fields} sources={sources} onClose={() => setStage({})} />
      </Section>
    );
  }
  if (!("sent" in stage)) return <DropZone onFile={choose} error={stage.error} />;
  return (
    <Section title="Upload">
      <Card title={stage.name} description={`Uploading, ${Math.floor(stage.sent * 100)}%`}>
        <Progress value={stage.sent} max={1} label="Upload" tone="info" />
      </Card>
    </Section>
  );
}

function DropZone({ onFile, error }: { onFile(file?: File): void; error?: string }) {
  const [isOver, setIsOver] = useState(false);
  return (
    <label
      className={clsx(
        "flex cursor-pointer flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border border-line-strong border-dashed p-4",
        "outline-offset-2 has-focus-visible:outline-2 print:hidden",
        isOver && "bg-sunken",
      )}
      onDragOver={(event) => {
        event.preventDefault();
        setIsOver(true);
      }}
      onDragLeave={() => setIsOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setIsOver(false);
        onFile(event.dataTransfer.files[0]);
      }}
    >
      <span className={buttonClass({ variant: "primary" })}>
        <FileUp aria-hidden />
        Upload a log
      </span>
      <span className="min-w-0 flex-1 basis-64 text-muted text-sm">
        Or drop it here: JSON, CSV, Excel, Parquet or a known tool's export, gzipped or not. You see how it reads before
        it loads.
      </span>
      <input type="file" className="sr-only" onChange={(event) => onFile(event.target.files?.[0])} />
      <ErrorText>{error}</ErrorText>
    </label>
  );
}

interface ReadingProps {
  id: string;
  name: string;
  fields: FieldChoices;
  sources: string[];
  onClose(): void;
}

function Reading({ id, name, fields, sources, onClose }: ReadingProps) {
  const router = useRouter();
  const { post, pending, error } = useApi();
  const [source, setSource] = useState("");
  const reading = { name, source: source || undefined };

  async function load(mapping: Mapping) {
    const path = `/api/v1/uploads/${id}/import`;
    const started = await post<{ import: string }>(path, { ...reading, mapping }, { refresh: false });
    if (started) router.push(importHref(started.import));
  }

  function discard() {
    // If this fails, the server drops the file after a day.
    fetch(`/api/v1/uploads/${id}`, { method: "DELETE", headers: sessionHeaders() }).catch(() => {});
    onClose();
  }

  return (
    <Card
      title={name}
      description="Nothing is stored until you load it."
      actions={<Button onClick={discard}>Discard</Button>}
    >
      {sources.length > 0 && (
        <Select
          label="Saved source"
          className="max-w-xs"
          value={source}
          onChange={(event) => setSource(event.target.value)}
        >
          <option value="">None</option>
          {sources.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </Select>
      )}
      <MappingEditor
        key={source}
        fields={fields}
        previewPath={`/api/v1/uploads/${id}/preview`}
        previewBody={reading}
        submit={{ label: "Load the file", run: load, pending, error }}
      />
    </Card>
  );
}
