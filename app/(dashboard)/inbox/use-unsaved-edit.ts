import { useEffect, useState } from "react";

export interface EditableText {
  /** One address on each line. */
  recipients: string;
  cc: string;
  bcc: string;
  subject: string;
  body: string;
  html: string;
}

/** Only the fields that the owner has touched, so that an edit made elsewhere keeps the rest. */
export type UnsavedEdit = Partial<EditableText> & { dropHtml?: boolean; onePartOnly?: boolean };

/** A draft's open edit, or null. The tab keeps it through a reload or a look at another draft. */
export function useUnsavedEdit(id: string) {
  const key = `dissent-edit:${id}`;
  const [edit, setEdit] = useState<UnsavedEdit | null>(null);

  useEffect(() => setEdit(JSON.parse(sessionStorage.getItem(key) ?? "null")), [key]);

  function keep(next: UnsavedEdit | null): void {
    setEdit(next);
    if (next) sessionStorage.setItem(key, JSON.stringify(next));
    else sessionStorage.removeItem(key);
  }

  return [edit, keep] as const;
}
