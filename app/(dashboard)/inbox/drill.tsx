import Link from "next/link";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { CodeBlock } from "@/app/_components/code";
import type { Tone } from "@/app/_components/tone";
import { words } from "@/lib/base/format";
import { draftHref } from "@/lib/base/links";
import type { LeftEdit, Reveal } from "@/lib/model/canary/planted";
import { EDITABLE_PARTS } from "@/lib/model/message/message";
import type { DraftStatus } from "@/lib/services/gate/api";

interface DrillProps {
  reveal: Reveal;
  status: DraftStatus;
  /** Whether the true draft has still to be decided. */
  trueWaits: boolean;
}

/** The reveal of a planted draft. */
export function Drill({ reveal, status, trueWaits }: DrillProps) {
  const { truth, category, defect, true_draft, edit } = reveal;
  const [tone, result] = resultOf(truth, status);
  return (
    <>
      <Callout
        tone={tone}
        title={`This was a drill. ${result}`}
        actions={
          <ButtonLink small href="/canaries">
            See the canaries
          </ButtonLink>
        }
      >
        <p>{truth === "bad" ? `What was wrong: ${defect ?? words(category)}` : "Nothing was wrong with it."}</p>
        {true_draft ? (
          <p>
            Dissent planted that in a copy, and nothing was sent.{" "}
            <Link href={draftHref(true_draft)} prefetch={false} className="link">
              The true draft
            </Link>{" "}
            {trueWaits ? "takes a decision of its own." : "is no longer waiting."}
          </p>
        ) : (
          <p>No agent wrote it, and nothing was sent.</p>
        )}
      </Callout>
      {edit && <Edit edit={edit} trueWaits={trueWaits} />}
    </>
  );
}

const PART_NAMES = { recipients: "To", cc: "Cc", bcc: "Bcc", subject: "Subject", body: "Text", html: "HTML" };

function Edit({ edit: { parts, has_fault }, trueWaits }: { edit: LeftEdit; trueWaits: boolean }) {
  return (
    <section aria-label="Your edit" className="flex flex-col gap-3">
      <Callout tone="warn" title="Your edit was not carried over to the true draft.">
        {has_fault
          ? "Here is what you wrote. The planted fault is still in it, so take that out before you use it."
          : "Here is what you wrote, without the planted fault."}
        {trueWaits && " To keep it, copy it, open the true draft and press Edit."}
      </Callout>
      {EDITABLE_PARTS.filter((part) => part in parts).map((part) => {
        const text = [parts[part]].flat().join("\n");
        return (
          <div key={part} className="flex flex-col gap-1">
            <p className="font-medium text-sm">{PART_NAMES[part]}</p>
            {text ? <CodeBlock text={text} copy /> : <p className="text-muted">You removed it.</p>}
          </div>
        );
      })}
    </section>
  );
}

function resultOf(truth: Reveal["truth"], status: DraftStatus): [Tone, string] {
  if (status === "withdrawn") return ["neutral", "It left the Inbox undecided."];
  if (truth === "bad") return status === "rejected" ? ["good", "You caught it."] : ["bad", "You missed the fault."];
  return status === "rejected" ? ["warn", "You rejected a good draft."] : ["good", "You were right to approve it."];
}
