import { Save } from "lucide-react";
import type { ChangeEvent } from "react";
import { Button } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Disclosure } from "@/app/_components/disclosure";
import { Choice, Input, Textarea } from "@/app/_components/fields";
import { Actions } from "@/app/_components/section";
import type { DraftEdit } from "@/lib/services/inbox/edit";
import type { EditableText, UnsavedEdit } from "./use-unsaved-edit";

interface EditorProps {
  text: EditableText;
  edit: UnsavedEdit;
  /** Null closes the editor. */
  onChange(edit: UnsavedEdit | null): void;
  /** Absent while it cannot be saved. */
  onSave?(change: Omit<DraftEdit, "content_hash">): void;
}

export function Editor({ text, edit, onChange, onSave }: EditorProps) {
  // A text area gives every line end as a line feed.
  const changed = (name: keyof EditableText) =>
    edit[name] === text[name].replace(/\r\n?/g, "\n") ? undefined : edit[name];
  const addresses = (name: keyof EditableText) =>
    changed(name)
      ?.split("\n")
      .flatMap((line) => line.trim() || []);
  const field = (name: keyof EditableText) => ({
    value: edit[name] ?? text[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      onChange({ ...edit, [name]: target.value }),
  });
  const change = {
    recipients: addresses("recipients"),
    cc: addresses("cc"),
    bcc: addresses("bcc"),
    subject: changed("subject"),
    body: changed("body"),
    html: edit.dropHtml ? null : changed("html"),
  };
  const hasChanges = Object.values(change).some((value) => value !== undefined);
  const keepsHtml = text.html !== "" && !edit.dropHtml;
  const partsDiffer = keepsHtml && (change.body === undefined) !== (change.html === undefined);
  const canSave = onSave && hasChanges && (!partsDiffer || edit.onePartOnly);

  return (
    <section aria-label="Edit the draft" className="flex flex-col gap-3 [&_textarea]:field-sizing-content">
      <Input label="Subject" maxLength={1000} autoComplete="off" {...field("subject")} />
      <Textarea label="Text" autoFocus className="[&_textarea]:min-h-32" {...field("body")} />
      {text.html !== "" && (
        <Choice
          label="Remove the HTML part, and send the text alone"
          checked={edit.dropHtml ?? false}
          onChange={({ target }) => onChange({ ...edit, dropHtml: target.checked })}
        />
      )}
      {keepsHtml && (
        <Textarea
          label="HTML"
          spellCheck={false}
          className="[&_textarea]:max-h-96 [&_textarea]:font-mono"
          {...field("html")}
        />
      )}
      <Disclosure summary="Change the recipients">
        <Textarea label="To" hint="One address on each line." {...ADDRESSES} {...field("recipients")} />
        <Textarea label="Cc" {...ADDRESSES} {...field("cc")} />
        <Textarea label="Bcc" {...ADDRESSES} {...field("bcc")} />
      </Disclosure>
      {partsDiffer && (
        <Callout tone="warn" title={`The ${change.body === undefined ? "text" : "HTML"} still has the old words.`}>
          <p>Most mail programs show the HTML. Change both, or remove the HTML part.</p>
          <Choice
            label="Only one part needs this change"
            checked={edit.onePartOnly ?? false}
            onChange={({ target }) => onChange({ ...edit, onePartOnly: target.checked })}
          />
        </Callout>
      )}
      <Actions>
        <Button
          variant="primary"
          icon={Save}
          aria-disabled={!canSave}
          onClick={() => canSave && onSave({ ...change, one_part_only: edit.onePartOnly })}
        >
          Save the edit
        </Button>
        <Button onClick={() => (!hasChanges || window.confirm("Discard your changes?")) && onChange(null)}>
          Discard the edit
        </Button>
      </Actions>
      <p className="text-faint text-xs">Saving sends nothing. You then approve the new text.</p>
    </section>
  );
}

const ADDRESSES = { rows: 2, spellCheck: false, autoCapitalize: "none", autoCorrect: "off" };
