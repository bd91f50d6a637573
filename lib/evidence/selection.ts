import { type SQL, sql } from "drizzle-orm";
import { type Db, prepared } from "@/db/connection";
import { streams } from "@/db/schema/events";
import { NONE_GIVEN } from "@/lib/audit/events";
import { partyNamer } from "@/lib/config/pairs";
import type { Config } from "@/lib/config/schema";
import { DECIDED, FIRST_NOTABLE, LIVE, MARKS } from "@/lib/ledger/marks";
import { proposalKey } from "@/lib/ledger/stories";
import { addDays, startOfDay } from "@/lib/time/days";
import { requestedWindow } from "@/lib/time/window";
import type { EvidenceFilter } from "./filter";
import { namedEvents } from "./named-events";
import { searchPhrase } from "./search";

/** A filter, compiled. The events table is `e` in all of it. */
export interface Selection {
  from: SQL;
  where: SQL;
  /** Text searches come in ledger order, which is the only one that their index can give quickly. */
  order: "time" | "ledger";
}

/** A condition, and the index that serves it in time order. */
type Clause = [condition: SQL, index?: string];

/** Past this many origins, seeking each one costs more than reading in time order. */
const MOST_ORIGINS = 2000;

export function select(db: Db, config: Config, filter: EvidenceFilter, now: number): Selection {
  const named = namedEvents(db, config, filter, now);
  // A named set has its own window and pair, and may hold events from outside them.
  const rest = named ? { ...filter, ...named.answered } : filter;
  // Most selective first. Left to itself, SQLite picks by statistics that a growing ledger soon outdates.
  const clauses = [...lookUps(rest), ...pairClauses(db, config, rest), ...narrowing(db, rest), ...bounds(config, rest)];
  const conditions = clauses.map(([condition]) => condition);
  const where = (...more: SQL[]) => sql.join([...conditions, ...more], sql` AND `);
  if (named) conditions.push(sql`e.seq IN ${listOf(named.seqs)}`);

  if (filter.q !== undefined) {
    const from = sql`reason_search CROSS JOIN events e ON e.seq = reason_search.rowid`;
    return { from, where: where(sql`reason_search MATCH ${searchPhrase(filter.q)}`), order: "ledger" };
  }
  if (named) return { from: sql`events e NOT INDEXED`, where: where(), order: "time" };
  const index = clauses.find(([, name]) => name)?.[1];
  if (!index) conditions.push(sql`e.type IN ${listOf(eventTypes(db))}`);
  return { from: sql`events e INDEXED BY ${sql.raw(index ?? "events_by_type")}`, where: where(), order: "time" };
}

/** Every type of event in the ledger, by skipping along the index. */
export function eventTypes(db: Db): string[] {
  const next = prepared<string | null>(db, "SELECT min(type) FROM events WHERE type > ?").pluck();
  const types: string[] = [];
  for (let type = next.get(""); type; type = next.get(type)) types.push(type);
  return types;
}

function lookUps({ proposal, token_id, content_hash, message_id }: EvidenceFilter): Clause[] {
  const clauses: Clause[] = [];
  if (proposal) {
    clauses.push([sql`e.proposal_key = ${proposalKey(proposal)} AND e.proposal = ${proposal}`, "events_by_proposal"]);
  }
  if (token_id) clauses.push([sql`e.token_id = ${token_id}`, "events_by_token"]);
  if (message_id) clauses.push([sql`e.message_id IN ${listOf(spellingsOfMessageId(message_id))}`, "events_by_message"]);
  if (content_hash) {
    const spellings = [content_hash, content_hash.toLowerCase().replace(/^sha256:/, "")];
    clauses.push([sql`e.content_hash IN ${listOf(spellings)}`, "events_by_content"]);
  }
  return clauses;
}

/** Mail programs show a Message-ID with or without its angle brackets. */
function spellingsOfMessageId(id: string): string[] {
  const bare = id.replace(/^<(.*)>$/, "$1");
  return [bare, `<${bare}>`];
}

function pairClauses(db: Db, config: Config, { maker, checker, counted }: EvidenceFilter): Clause[] {
  const bits = counted && { ...MARKS, decided: DECIDED, live: LIVE }[counted];
  const isNotable = bits !== undefined && bits % FIRST_NOTABLE === 0;
  const clauses: Clause[] = [];
  if (maker || checker || isNotable) {
    const partyFor = partyNamer(config);
    const is = (wanted: string | undefined, raw: string) => !wanted || raw === wanted || partyFor(raw) === wanted;
    const all = db.select().from(streams).all();
    const ids = all.filter((stream) => is(maker, stream.maker) && is(checker, stream.checker)).map(({ id }) => id);
    clauses.push([sql`e.stream IN ${listOf(ids)}`, isNotable ? "events_notable" : "events_by_stream"]);
    // SQLite uses a partial index only where the query repeats the index's condition.
    clauses.push([sql.raw(isNotable ? `e.marks >= ${FIRST_NOTABLE}` : "e.stream IS NOT NULL")]);
  }
  if (bits) clauses.push([sql`e.marks & ${bits}`]);
  return clauses;
}

function narrowing(db: Db, filter: EvidenceFilter): Clause[] {
  const { verdict, decision, gate, reason, action_class, scope, type } = filter;
  const clauses = originClauses(db, filter);
  for (const outcome of [verdict, decision]) {
    if (outcome === "approve" || outcome === "allow") clauses.push([sql`e.outcome = ${outcome}`]);
    else if (outcome) clauses.push([sql`e.outcome = ${outcome} AND e.outcome <> 'approve'`, "events_by_outcome"]);
  }
  if (gate) clauses.push([sql`e.gate = ${gate}`, "events_by_gate"]);
  const details = Object.entries({ reason, action_class, scope }).filter(([, value]) => value);
  for (const [column, value] of details) {
    clauses.push([
      sql`(SELECT ${sql.identifier(column)} FROM gate_decisions WHERE seq = e.seq) = ${value === NONE_GIVEN ? "" : value}`,
    ]);
  }
  const implied = verdict || filter.counted ? "verdict" : decision || details.length > 0 ? "gate" : undefined;
  for (const name of new Set([type, implied])) if (name) clauses.push([sql`e.type = ${name}`, "events_by_type"]);
  return clauses;
}

function originClauses(db: Db, filter: EvidenceFilter): Clause[] {
  const parts = (["import", "source", "key"] as const).filter((part) => filter[part]);
  if (parts.length === 0) return [];
  const matches = parts.map((part) => sql`${sql.identifier(part)} = ${filter[part]}`);
  const origins = sql`SELECT id FROM origins WHERE ${sql.join(matches, sql` AND `)}`;
  const areFew = db.all(sql`${origins} LIMIT ${MOST_ORIGINS}`).length < MOST_ORIGINS;
  return [[sql`e.origin IN (${origins})`, areFew ? "events_by_origin" : undefined]];
}

function bounds({ timezone }: Config, filter: EvidenceFilter): Clause[] {
  const { from, to } = requestedWindow(filter);
  const retracted = filter.retracted ?? (filter.import ? "include" : "hide");
  const clauses: Clause[] = [[sql.raw({ hide: "NOT e.retracted", only: "e.retracted", include: "TRUE" }[retracted])]];
  if (from) clauses.push([sql`e.at >= ${startOfDay(from, timezone)}`]);
  if (filter.after) clauses.push([sql`e.at > ${Date.parse(filter.after)}`]);
  if (to) clauses.push([sql`e.at < ${startOfDay(addDays(to, 1), timezone)}`]);
  return clauses;
}

function listOf(values: readonly (string | number)[]): SQL {
  return sql`(SELECT value FROM json_each(${JSON.stringify(values)}))`;
}
