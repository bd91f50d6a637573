import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { addDays, startOfDay } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { requestedWindow } from "@/lib/base/window";
import { partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { BUILT_IN_GATE, NONE_GIVEN } from "@/lib/model/events/gate";
import { HELD, RETRACTED } from "@/lib/model/events/holds";
import { DECIDED, FIRST_NOTABLE, LIVE, MARKS } from "@/lib/model/events/marks";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import { proposalKey } from "@/lib/store/queries/events";
import { holdsPhrase } from "@/lib/store/queries/search";
import { allStreams } from "@/lib/store/queries/streams";
import { namedEvents } from "./named-events";
import { bareId, hashSpellings, messageIdSpellings } from "./pasted-id";
import { taggedEvents } from "./tagged-events";

const SHORTEST_QUERY = 3;

function searchPhrase(text: string): string {
  const phrase = text.replaceAll("\0", "").trim();
  if ([...phrase].length < SHORTEST_QUERY) throw new UserError(`Search for ${SHORTEST_QUERY} characters or more.`);
  return phrase;
}

/** A filter, compiled. The events table is `e` in all of it. */
export interface Selection {
  from: string;
  where: string;
  /** The values of the named parameters in `where`. */
  values: Record<string, unknown>;
  /** Text searches come in ledger order, which is the only one that their index can give quickly. */
  order: "time" | "ledger";
}

/** A condition, and the index that serves it in time order. */
type Clause = [condition: string, index?: string];

/** Gives the name of a parameter that holds the value, so that no value is ever part of a statement's text. */
type Bind = (value: string | number) => string;

/** Past this many origins, seeking each one costs more than reading in time order. */
const MOST_ORIGINS = 2000;

export function select(db: Db, config: Config, filter: EvidenceFilter, now: number): Selection {
  const named = namedEvents(db, config, filter, now);
  const tagged = taggedEvents(db, filter);
  // A named set has its own window and pair, and may hold events from outside them.
  const rest = named ? { ...filter, ...named.answered } : filter;
  const values: Selection["values"] = {};
  const bind: Bind = (value) => {
    const name = `v${Object.keys(values).length}`;
    values[name] = value;
    return `@${name}`;
  };
  // Most selective first. Left to itself, SQLite picks by statistics that a growing ledger soon outdates.
  const clauses = [
    ...lookUps(rest, bind),
    ...pairClauses(db, config, rest, bind),
    ...narrowing(db, rest, bind),
    ...bounds(config, rest, bind),
  ];
  const conditions = clauses.map(([condition]) => condition);
  const selection = (from: string, order: Selection["order"] = "time") => ({
    from,
    where: conditions.join(" AND "),
    values,
    order,
  });

  if (tagged) conditions.push(tagged.condition(bind));
  const seqs = named?.seqs ?? tagged?.candidates;
  if (seqs) conditions.push(`e.seq IN ${listOf(seqs, bind)}`);
  if (filter.q !== undefined) {
    conditions.push(holdsPhrase(searchPhrase(filter.q), bind));
    return selection("reason_search CROSS JOIN events e ON e.seq = reason_search.rowid", "ledger");
  }
  if (seqs) return selection("events e NOT INDEXED");
  const index = clauses.find(([, name]) => name)?.[1];
  if (!index) conditions.push(`e.type IN ${listOf(eventTypes(db), bind)}`);
  return selection(`events e INDEXED BY ${index ?? "events_by_type"}`);
}

/** Every type of event in the ledger, by skipping along the index. */
export function eventTypes(db: Db): string[] {
  const next = query<string | null>(db, "SELECT min(type) FROM events WHERE type > ?").pluck();
  const types: string[] = [];
  for (let type = next.get(""); type; type = next.get(type)) types.push(type);
  return types;
}

function lookUps({ proposal, token_id, content_hash, message_id }: EvidenceFilter, bind: Bind): Clause[] {
  const clauses: Clause[] = [];
  if (proposal) {
    clauses.push([
      `e.proposal_key = ${bind(proposalKey(proposal))} AND e.proposal = ${bind(proposal)}`,
      "events_by_proposal",
    ]);
  }
  if (token_id) clauses.push([`e.token_id = ${bind(token_id)}`, "events_by_token"]);
  if (message_id) {
    const spellings = [message_id, bareId(message_id)].flatMap(messageIdSpellings);
    clauses.push([`e.message_id IN ${listOf(spellings, bind)}`, "events_by_message"]);
  }
  if (content_hash) {
    const spellings = [content_hash, bareId(content_hash)].flatMap(hashSpellings);
    clauses.push([`e.content_hash IN ${listOf(spellings, bind)}`, "events_by_content"]);
  }
  return clauses;
}

function pairClauses(
  db: Db,
  config: Config,
  { maker, checker, checker_model, checker_version, counted }: EvidenceFilter,
  bind: Bind,
): Clause[] {
  const bits = counted && { ...MARKS, decided: DECIDED, live: LIVE }[counted];
  const isNotable = bits !== undefined && bits % FIRST_NOTABLE === 0;
  const clauses: Clause[] = [];
  if (maker || checker || checker_model || checker_version || isNotable) {
    const partyFor = partyNamer(config);
    const is = (wanted: string | undefined, raw: string) => !wanted || raw === wanted || partyFor(raw) === wanted;
    const all = allStreams(db).filter(
      ({ checkerModel, checkerVersion }) =>
        (!checker_model || checkerModel === checker_model) &&
        (!checker_version || (checkerVersion || NONE_GIVEN) === checker_version),
    );
    const ids = all.filter((stream) => is(maker, stream.maker) && is(checker, stream.checker)).map(({ id }) => id);
    clauses.push([`e.stream IN ${listOf(ids, bind)}`, isNotable ? "events_notable" : "events_by_stream"]);
    // SQLite uses a partial index only where the query repeats the index's condition.
    clauses.push([isNotable ? `e.marks >= ${FIRST_NOTABLE}` : "e.stream IS NOT NULL"]);
  }
  if (bits) clauses.push([`e.marks & ${bits}`]);
  return clauses;
}

function narrowing(db: Db, filter: EvidenceFilter, bind: Bind): Clause[] {
  const { verdict, decision, gate, reason, action_class, scope, type } = filter;
  const clauses = originClauses(db, filter, bind);
  for (const outcome of [verdict, decision]) {
    if (outcome === "approve" || outcome === "allow") clauses.push([`e.outcome = ${bind(outcome)}`]);
    else if (outcome) clauses.push([`e.outcome = ${bind(outcome)} AND e.outcome <> 'approve'`, "events_by_outcome"]);
  }
  if (gate) clauses.push([`e.gate = ${bind(gate)}`, "events_by_gate"]);
  const details = Object.entries({ reason, action_class, scope }).filter(([, value]) => value);
  for (const [column, value] of details) {
    clauses.push([
      `(SELECT ${column} FROM gate_decisions WHERE seq = e.seq) = ${bind(value === NONE_GIVEN ? "" : String(value))}`,
    ]);
  }
  if (filter.standing) {
    const rule = "(SELECT leaf ->> '$.data.standing' FROM ledger WHERE seq = e.seq)";
    clauses.push([`e.gate = ${bind(BUILT_IN_GATE)} AND ${rule} = ${bind(filter.standing)}`, "events_by_gate"]);
  }
  const implied = verdict || filter.counted ? "verdict" : decision || details.length > 0 ? "gate" : undefined;
  for (const name of new Set([type, implied])) if (name) clauses.push([`e.type = ${bind(name)}`, "events_by_type"]);
  return clauses;
}

function originClauses(db: Db, filter: EvidenceFilter, bind: Bind): Clause[] {
  const parts = (["import", "source", "key"] as const).filter((part) => filter[part]);
  if (parts.length === 0) return [];
  const origins = (name: Bind) =>
    `SELECT id FROM origins WHERE ${parts.map((part) => `"${part}" = ${name(filter[part] ?? "")}`).join(" AND ")}`;
  const some = query(db, `${origins(() => "?")} LIMIT ${MOST_ORIGINS}`).all(...parts.map((part) => filter[part]));
  return [[`e.origin IN (${origins(bind)})`, some.length < MOST_ORIGINS ? "events_by_origin" : undefined]];
}

function bounds({ timezone }: Config, filter: EvidenceFilter, bind: Bind): Clause[] {
  const { from, to } = requestedWindow(filter);
  const retracted = filter.retracted ?? (filter.import ? "include" : "hide");
  const standing = {
    // A finding can name a held event, where that let a canary out.
    hide: filter.finding ? `e.retracted <> ${RETRACTED}` : "NOT e.retracted",
    only: `e.retracted = ${RETRACTED}`,
    held: `e.retracted = ${HELD}`,
    include: "TRUE",
  };
  const clauses: Clause[] = [[standing[retracted]]];
  if (from) clauses.push([`e.at >= ${bind(startOfDay(from, timezone))}`]);
  if (filter.after) clauses.push([`e.at > ${bind(Date.parse(filter.after))}`]);
  if (filter.before) clauses.push([`e.at <= ${bind(Date.parse(filter.before))}`]);
  if (to) clauses.push([`e.at < ${bind(startOfDay(addDays(to, 1), timezone))}`]);
  return clauses;
}

function listOf(values: readonly (string | number)[], bind: Bind): string {
  return `(SELECT value FROM json_each(${bind(JSON.stringify(values))}))`;
}
