import type { Db } from "@/db/connection";
import { draftsLike } from "@/lib/store/queries/drafts";
import type { RefusalReason } from "./decide";

/**
 * What a refusal's code leaves out: that the owner edited or rejected this very message. It looks only at the caller's
 * own drafts, so that no agent learns of another's.
 */
export function refusalDetail(db: Db, reason: RefusalReason, content_hash: string, actor: string): string | undefined {
  if (reason !== "no_approval" && reason !== "content_mismatch") return undefined;
  const draft = draftsLike(db, { content_hash }).findLast(
    (like) => like.actor === actor && like.outcome !== "withdrawn",
  );
  const route = `GET /api/v1/drafts/${draft?.id}`;
  if (draft?.outcome === "rejected")
    return `The owner rejected this message. Do not send it. ${route} gives any reason.`;
  if (draft?.replaced)
    return `The owner edited this message, so the original cannot be sent. Fetch the edited \`message\` with ${route}, and send that with its token.`;
  return undefined;
}
