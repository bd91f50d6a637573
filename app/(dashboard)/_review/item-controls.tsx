"use client";

import { AlarmClock, Check, MessageSquare, Undo2 } from "lucide-react";
import { type FormEvent, type ReactNode, useRef, useState } from "react";
import { Button } from "@/app/_components/button";
import { ErrorText, Select, Textarea } from "@/app/_components/fields";
import { Actions } from "@/app/_components/section";
import { useApi } from "@/app/_components/use-api";
import { keep, useKept } from "@/app/_components/use-kept";
import { OwnerOnly } from "@/app/_components/viewer";
import { counted } from "@/lib/base/format";
import type { AnsweredItem } from "@/lib/services/review/answers";

const SNOOZE_WEEKS = [1, 2, 4, 8, 13];

interface ItemControlsProps {
  week: string;
  item: string;
  state: AnsweredItem["state"];
  /** The next step, which auditors see too. */
  children: ReactNode;
}

export function ItemControls({ week, item, state, children }: ItemControlsProps) {
  const { post, pending, error } = useApi();
  const [opened, setWriting] = useState<"snoozed" | "noted">();
  const unsaved = useKept(`note ${item}`);
  const writing = opened ?? (unsaved ? "noted" : undefined);
  const mainButton = useRef<HTMLButtonElement>(null);
  const isOpen = state === "open";
  const answer = (body: object) => !pending && post("/api/v1/review/answers", { week, item, was: state, ...body });
  const toggle = (form: typeof writing) => (writing === form && !unsaved ? close() : setWriting(form));

  function close() {
    setWriting(undefined);
    keep(`note ${item}`, null);
    mainButton.current?.focus();
  }

  async function save(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const weeks = writing === "snoozed" ? Number(form.get("weeks")) : undefined;
    if (await answer({ outcome: writing, weeks, note: form.get("note") })) close();
  }

  return (
    <div className="mt-1 flex flex-col gap-3 max-sm:[&_svg]:hidden print:hidden">
      <Actions>
        {children}
        <OwnerOnly>
          {/* One button for both, so that the keyboard keeps its place. */}
          <Button
            ref={mainButton}
            small
            variant={isOpen ? "secondary" : "ghost"}
            icon={isOpen ? Check : Undo2}
            aria-disabled={pending}
            onClick={() => answer({ outcome: isOpen ? "acknowledged" : "reopened" })}
          >
            {isOpen ? "Acknowledge" : "Reopen"}
          </Button>
          {isOpen && (
            <Button
              small
              variant="ghost"
              icon={AlarmClock}
              aria-expanded={writing === "snoozed"}
              onClick={() => toggle("snoozed")}
            >
              Snooze
            </Button>
          )}
          <Button
            small
            variant="ghost"
            icon={MessageSquare}
            aria-expanded={writing === "noted"}
            onClick={() => toggle("noted")}
          >
            Note
          </Button>
        </OwnerOnly>
        <ErrorText>{error}</ErrorText>
      </Actions>
      {writing && (
        <form key={writing} onSubmit={save} className="flex max-w-xl flex-col gap-3">
          {writing === "snoozed" && (
            <Select
              label="Snooze for"
              name="weeks"
              defaultValue={4}
              autoFocus
              hint="It comes back sooner if the problem changes. Alerts are not affected."
            >
              {SNOOZE_WEEKS.map((weeks) => (
                <option key={weeks} value={weeks}>
                  {counted(weeks, "more week")}
                </option>
              ))}
            </Select>
          )}
          <Textarea
            label={writing === "noted" ? "Note" : "Reason (optional)"}
            name="note"
            value={unsaved ?? ""}
            onChange={(event) => keep(`note ${item}`, event.target.value)}
            rows={2}
            maxLength={4000}
            required={writing === "noted"}
            autoFocus={writing === "noted"}
          />
          <Actions>
            <Button small type="submit" variant="primary" aria-disabled={pending}>
              {writing === "noted" ? "Save note" : "Snooze it"}
            </Button>
            <Button small variant="ghost" onClick={close}>
              Cancel
            </Button>
          </Actions>
        </form>
      )}
    </div>
  );
}
