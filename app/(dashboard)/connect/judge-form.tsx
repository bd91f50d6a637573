"use client";

import { useRouter } from "next/navigation";
import { type ChangeEvent, type FormEvent, useState } from "react";
import { Button } from "@/app/_components/button";
import { Disclosure } from "@/app/_components/disclosure";
import { ErrorText, Input } from "@/app/_components/fields";
import { Actions } from "@/app/_components/section";
import { useApi } from "@/app/_components/use-api";
import { keep, useKept } from "@/app/_components/use-kept";
import { href } from "@/lib/base/links";
import type { JudgeSettings } from "@/lib/model/config/judges";

type SavedJudge = Omit<JudgeSettings, "api_key"> & { name: string };

function fieldsOf(judge?: SavedJudge) {
  const [opens = "", closes = ""] = judge?.proposal?.between ?? [];
  const [rationaleOpens = "", rationaleCloses = ""] = judge?.rationale?.between ?? [];
  const { name = "", upstream = "", maker = "", field = "", words } = judge ?? {};
  const [approve, reject] = [words?.approve.join(", ") ?? "", words?.reject.join(", ") ?? ""];
  return {
    name,
    upstream,
    variable: "",
    maker,
    opens,
    closes,
    rationaleOpens,
    rationaleCloses,
    field,
    approve,
    reject,
  };
}
type Fields = ReturnType<typeof fieldsOf>;

/** Fields that were not touched give the saved setting back, since a line of text cannot hold every marker or word. */
function setupOf(fields: Fields, saved?: SavedJudge) {
  const was = fieldsOf(saved);
  const between = (open: string, close: string) => (open || close ? { between: [open, close] } : undefined);
  const list = (text: string) => text.split(",").flatMap((word) => word.trim() || []);
  const words =
    fields.approve || fields.reject ? { approve: list(fields.approve), reject: list(fields.reject) } : undefined;
  return {
    name: fields.name,
    upstream: fields.upstream.trim(),
    maker: fields.maker,
    api_key_env: fields.variable.trim() || undefined,
    proposal: between(fields.opens, fields.closes),
    rationale: between(fields.rationaleOpens, fields.rationaleCloses),
    field: fields.field.trim() || undefined,
    words: fields.approve === was.approve && fields.reject === was.reject ? saved?.words : words,
    replace: Boolean(saved),
    was: saved && { ...saved, name: undefined },
  };
}

/** A new judge, or with `saved` a change to one. What is typed outlasts a reload and a restart, until the judge is connected. */
export function JudgeForm({ saved }: { saved?: SavedJudge }) {
  const { post, pending, error } = useApi();
  const router = useRouter();
  const [isSaved, setSaved] = useState(false);
  const draft = `form ${saved?.name ?? ""}`;
  const typed: Partial<Fields> = JSON.parse(useKept(draft) ?? "{}");
  const fields = { ...fieldsOf(saved), ...typed };
  const bind = (key: keyof Fields) => ({
    value: fields[key],
    autoComplete: "off",
    autoCapitalize: "off",
    spellCheck: false,
    onChange({ target }: ChangeEvent<HTMLInputElement>) {
      setSaved(false);
      keep(draft, JSON.stringify({ ...typed, [key]: target.value }));
    },
  });

  async function submit(event: FormEvent) {
    event.preventDefault();
    if (pending) return;
    const made = await post<{ id: string; key?: string }>("/api/v1/judges", setupOf(fields, saved));
    if (!made) return;
    if (made.key) keep(`key ${made.id}`, made.key);
    // A draft that outlived its save would hide, and then undo, later changes.
    keep(draft, null);
    if (saved) return setSaved(true);
    router.push(href("/connect", { judge: fields.name.trim().normalize() }));
  }

  return (
    <form onSubmit={submit} className="flex max-w-3xl flex-col gap-4">
      <div className="grid gap-4 sm:grid-cols-2">
        {!saved && <Input label="The judge's name" placeholder="reviewer" required {...bind("name")} />}
        <Input label="Whose work it judges" placeholder="drafter" required {...bind("maker")} />
        <Input
          label="Upstream"
          hint="Where its calls go now, such as https://api.anthropic.com or https://api.openai.com."
          type="url"
          required
          {...bind("upstream")}
        />
        <Input
          label="The variable that holds its API key"
          placeholder="ANTHROPIC_API_KEY"
          hint={
            saved
              ? "Left empty, the key stays, unless the upstream's host changes."
              : "ANTHROPIC_API_KEY, OPENAI_API_KEY or a name that starts with JUDGE_, set where Dissent runs. Leave it empty if the upstream needs no key."
          }
          {...bind("variable")}
        />
      </div>
      <fieldset className="min-w-0">
        <legend className="mb-2 text-muted text-sm">
          Where is the work in the prompt? Left empty, it is the whole of the last user message, and a canary replaces
          all of that.
        </legend>
        <div className="grid grid-cols-2 gap-4">
          <Input label="The work starts after" placeholder="<draft>" {...bind("opens")} />
          <Input label="The work ends before" placeholder="</draft>" {...bind("closes")} />
        </div>
      </fieldset>
      <Disclosure summary="The judge's own words, and the maker's reasoning" open={Boolean(saved)}>
        <div className="grid gap-4 sm:grid-cols-2">
          <Input label="Words that approve" hint="Only if it has its own, with commas between." {...bind("approve")} />
          <Input label="Words that reject" {...bind("reject")} />
          <Input
            label="The reasoning starts after"
            hint="Only if the prompt holds the maker's reasoning."
            {...bind("rationaleOpens")}
          />
          <Input label="The reasoning ends before" {...bind("rationaleCloses")} />
          <Input label="The verdict's field" hint="For a reply in JSON, such as result.grade." {...bind("field")} />
        </div>
      </Disclosure>
      <Actions>
        <Button type="submit" variant={saved ? "secondary" : "primary"} aria-disabled={pending}>
          {saved ? "Save the settings" : "Connect the judge"}
        </Button>
        <span role="status" className="text-muted text-sm empty:sr-only">
          {isSaved && "Saved. The next call is read this way."}
        </span>
        <ErrorText>{error}</ErrorText>
      </Actions>
    </form>
  );
}
