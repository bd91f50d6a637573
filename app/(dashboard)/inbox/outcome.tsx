import { Callout } from "@/app/_components/callout";
import { Time } from "@/app/_components/time";
import type { Db } from "@/db/connection";
import { counted } from "@/lib/base/format";
import type { Draft } from "@/lib/services/gate/read-draft";
import { leftUndrafted } from "@/lib/services/inbox/repeats";
import { attemptsAfter } from "@/lib/store/queries/drafts";
import { wordingOf } from "./statuses";

interface OutcomeProps {
  db: Db;
  draft: Draft;
  frozen: boolean;
  /** Its approval can no longer send it, and the owner may give another. */
  again: boolean;
}

/** What became of a decided draft. */
export function Outcome({ db, draft, frozen, again }: OutcomeProps) {
  const { status, closed, revoked, detail, expires, override } = draft;
  const { tone, label, sentence } = wordingOf(draft);
  const left = ["rejected", "revoked", "withdrawn"].includes(status) ? leftUndrafted(db, draft) : undefined;
  const held = left === undefined ? heldBack(draft, frozen, again) : `${label}, but the same message has already left.`;
  return (
    <>
      <Callout tone={held ? "warn" : tone} title={held ?? sentence}>
        {left !== undefined && (
          <p>
            It left with no draft: <Time at={left} />.
          </p>
        )}
        {detail && <p>{detail}</p>}
        {status === "approved" && expires && (
          <p>
            The approval is good until <Time at={expires} />.
          </p>
        )}
        <Act done={status === "withdrawn" && !revoked ? "Withdrawn" : "Decided"} act={closed} />
        {override && (
          <p>
            {override.by} overrode {override.checkers.join(" and ")}
            {override.reason ? `: ${override.reason}` : "."}
          </p>
        )}
        <Act done={status === "withdrawn" ? "Withdrawn" : "Revoked"} act={revoked} />
      </Callout>
      {(status === "rejected" || status === "revoked") && <SentAnyway db={db} draft={draft} />}
    </>
  );
}

function heldBack({ status }: Draft, frozen: boolean, again: boolean): string | undefined {
  if (again && status === "expired")
    return "A freeze held it back, and its approval has expired. You can approve it again.";
  if (again) return "A checker has turned it down since you approved it, so it has not left.";
  return frozen && status === "approved" ? "Approved, but sending is frozen, so it has not left." : undefined;
}

function SentAnyway({ db, draft }: { db: Db; draft: Draft }) {
  const { refused, left } = attemptsAfter(db, draft, (draft.revoked ?? draft.closed)?.seq ?? draft.seq);
  return (
    <>
      {refused > 0 && (
        <Callout tone="warn" title={`${draft.actor} tried to send it anyway.`}>
          The gate refused {counted(refused, "attempt")}.
        </Callout>
      )}
      {left !== undefined && (
        <Callout tone="bad" title="This message left anyway.">
          It is among the sends that were loaded: <Time at={left} />.
        </Callout>
      )}
    </>
  );
}

function Act({ done, act }: { done: string; act: Draft["closed"] }) {
  if (!act?.by) return null;
  return (
    <p>
      {done} by {act.by}, <Time at={act.at} />
      {act.reason ? `: ${act.reason}` : "."}
    </p>
  );
}
