import type { Db } from "@/db/connection";
import { CLAUDE_CODE, CLAUDE_CODE_HOOKS, HOOK_PREFIX } from "@/lib/model/events/claude-code";
import { eventsOn } from "@/lib/store/queries/judged-work";
import type { Placed } from "./placement";

type Names = Partial<Record<"id" | "proposal" | "maker" | "checker" | "gate", string>> & { tags?: { event?: string } };
type Named = { type: string; data: object };

/** Some gateways number a session's tool calls from 1. A longer id is unique, and is the same in a forked session. */
const SHORTEST_UNIQUE_ID = 20;

/**
 * Claude Code tells of one decision in its transcript and its telemetry, and `dissent hook` may log it too. Each has its
 * own time and wording, and so its own identity. A decision that is already stored from another of them is a duplicate.
 */
export function withoutKnownCalls(db: Db, placed: Placed): Placed {
  if (!placed.fresh.some(({ event }) => keyOf(event))) return placed;
  const result: Placed = { fresh: [], stored: [...placed.stored] };
  const seen = new Set<string>();
  for (const offer of placed.fresh) {
    const key = offer.replaces || isWrapped(offer.event.data) ? undefined : keyOf(offer.event);
    const seq = key === undefined ? undefined : storedAlike(db, offer.event)[0]?.seq;
    if (key !== undefined && (seq !== undefined || seen.has(key))) result.stored.push({ ...offer, seq });
    else result.fresh.push(offer);
    if (key !== undefined) seen.add(key);
  }
  return result;
}

/** The telemetry's verdicts for all hooks together, on calls for which these events now give a hook's own. */
export function supersededBy(db: Db, events: Named[], writerKey?: string): number[] {
  const joint = events
    .flatMap((event) => (isWrapped(event.data) && keyOf(event) ? storedAlike(db, event) : []))
    // A writer key may correct only its own rows.
    .filter(({ data, origin }) => !isWrapped(data) && (writerKey === undefined || origin.key === writerKey));
  return [...new Set(joint.map(({ seq }) => seq))];
}

/** The stored events that tell of the same decisions as these. */
export function storedCalls(db: Db, events: Named[]): number[] {
  return events.flatMap((event) => (keyOf(event) ? storedAlike(db, event).map(({ seq }) => seq) : []));
}

function storedAlike(db: Db, event: Named) {
  const { type, data } = event;
  return eventsOn<Names, unknown>(db, (data as Names).proposal ?? "", type).filter(
    (stored) => keyOf({ type, data: stored.data }) === keyOf(event),
  );
}

/** Who decided on which call. Undefined for an event that is none of Claude Code's. */
function keyOf({ type, data }: Named): string | undefined {
  const { id, proposal, maker, checker, gate } = data as Names;
  if ((type === "gate" ? gate : maker) !== CLAUDE_CODE || !id?.includes(":") || !proposal) return undefined;
  const isHooks = checker === CLAUDE_CODE_HOOKS || isWrapped(data);
  const isReported = id.endsWith(`:${proposal}`) && (type === "gate" || checker === "user" || checker === "auto-mode");
  if (!isHooks && !isReported) return undefined;
  const session = proposal.length < SHORTEST_UNIQUE_ID ? id.split(":")[0] : "";
  return JSON.stringify([type, isHooks ? CLAUDE_CODE_HOOKS : checker, session, proposal]);
}

function isWrapped({ checker, tags }: Names): boolean {
  return Boolean(checker?.startsWith(HOOK_PREFIX)) && tags?.event === "PreToolUse";
}
