import { Callout } from "@/app/_components/callout";
import { Code } from "@/app/_components/code";
import { Time } from "@/app/_components/time";
import type { Viewer } from "@/app/_server/viewer";
import { counted } from "@/lib/base/format";
import { transportFor } from "@/lib/model/config/gate";
import type { Draft } from "@/lib/services/gate/read-draft";
import type { DraftContext } from "@/lib/services/inbox/context";
import { isFromBackup } from "@/lib/store/queries/restores";
import { ExactText } from "./exact-text";

/** What the owner should know before a draft leaves, and cannot see in its text. */
export function Cautions({
  draft,
  context,
  viewer: { store, config },
}: {
  draft: Draft;
  context: DraftContext;
  viewer: Viewer;
}) {
  const { waiting, rejected, approved, edited, left } = context.repeats;
  const isRepeat = waiting > 0 || (rejected ?? approved ?? edited ?? left) !== undefined;
  const isRestored = isFromBackup(store.db, draft.seq);
  const hasTransport = Boolean(transportFor(config.gate, draft.action_class));
  const classes = Object.keys(config.gate.transports);
  if (!isRepeat && hasTransport && !isRestored && !context.key_revoked) return null;
  return (
    <div className="flex flex-col gap-3 overflow-hidden p-4">
      {context.key_revoked && (
        <Callout tone="warn" title="The key that proposed this has been revoked.">
          Its agent can no longer collect an approval. Send it only if you still trust what that key wrote.
        </Callout>
      )}
      {isRestored && (
        <Callout tone="warn" title="This draft comes from a restored backup.">
          It may have been sent or rejected after the backup was taken. Check your Sent folder before you approve it.
        </Callout>
      )}
      {isRepeat && (
        <Callout tone="warn" title="This exact message is a repeat.">
          {left !== undefined && (
            <p>
              It has already left, with no draft: <Time at={left} />.
            </p>
          )}
          {rejected !== undefined && (
            <p>
              It was rejected before: <Time at={rejected} />.
            </p>
          )}
          {approved !== undefined && (
            <p>
              It was approved before, and may have been sent: <Time at={approved} />.
            </p>
          )}
          {edited !== undefined && (
            <p>
              You edited these words before: <Time at={edited} />.
            </p>
          )}
          {waiting > 0 && <p>It is also waiting in {counted(waiting, "other draft")}.</p>}
        </Callout>
      )}
      {!hasTransport && (
        <Callout tone="info">
          <p>
            The class “<ExactText text={draft.action_class} />” has no transport, so Dissent cannot send this. Once it
            is approved, the agent can only redeem it and send it by its own means.
          </p>
          <p>
            Under <Code>gate.transports</Code> the config has {classes.length > 0 ? classes.join(", ") : "none"}.
          </p>
        </Callout>
      )}
    </div>
  );
}
