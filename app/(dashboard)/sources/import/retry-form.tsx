"use client";

import { useState } from "react";
import { Button } from "@/app/_components/button";
import { Actions, Card } from "@/app/_components/section";
import { useApi } from "@/app/_components/use-api";
import type { FieldChoices } from "@/lib/model/rows/fields";
import { MappingEditor } from "../mapping-editor";

export function RetryForm({ id, fields }: { id: string; fields: FieldChoices }) {
  const [isOpen, setIsOpen] = useState(false);
  const { post, pending, error } = useApi();
  if (!isOpen) {
    return (
      <Actions>
        <Button variant="primary" onClick={() => setIsOpen(true)}>
          Mend and retry
        </Button>
      </Actions>
    );
  }
  return (
    <Card
      title="Mend and retry"
      description="The rows are read with the config as it is now, and what you choose here."
    >
      <MappingEditor
        fields={fields}
        previewPath={`/api/v1/imports/${id}/preview`}
        submit={{
          label: "Retry the rows",
          run: (mapping) => post(`/api/v1/imports/${id}/retry`, { mapping }),
          pending,
          error,
        }}
      />
    </Card>
  );
}
