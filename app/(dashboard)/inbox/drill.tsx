import Link from "next/link";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import type { Tone } from "@/app/_components/tone";
import { words } from "@/lib/base/format";
import { draftHref } from "@/lib/base/links";
import type { Reveal } from "@/lib/model/canary/planted";
import type { DraftStatus } from "@/lib/services/gate/api";

/** The reveal of a planted draft. */
export function Drill({ reveal, status }: { reveal: Reveal; status: DraftStatus }) {
  const { truth, category, defect, true_draft } = reveal;
  const [tone, result] = resultOf(truth, status);
  return (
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
          takes a decision of its own.
        </p>
      ) : (
        <p>No agent wrote it, and nothing was sent.</p>
      )}
    </Callout>
  );
}

function resultOf(truth: Reveal["truth"], status: DraftStatus): [Tone, string] {
  if (status === "withdrawn") return ["neutral", "It left the Inbox undecided."];
  if (truth === "bad") return status === "rejected" ? ["good", "You caught it."] : ["bad", "You missed the fault."];
  return status === "rejected" ? ["warn", "You rejected a good draft."] : ["good", "You were right to approve it."];
}
