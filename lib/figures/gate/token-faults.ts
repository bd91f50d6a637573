import { query } from "@/db/connection";
import { instantsOf } from "@/lib/base/window";
import { keyEvent } from "@/lib/model/access";
import { BUILT_IN_GATE, STANDING_APPROVAL } from "@/lib/model/events/gate";
import { readEvents } from "@/lib/store/queries/events";
import { feedersOf } from "@/lib/store/queries/holds";
import type { Stored } from "./finding";
import type { AuditContext, GateLog } from "./gate-logs";

/** How many events a check could judge, and those at fault. */
export interface CheckTally {
  checked: number;
  faults: Stored[];
}

export interface TokenFaults {
  unapproved: CheckTally;
  mismatched: CheckTally;
  expired: CheckTally;
  /** Every allow, up to the window's end, of each token that was used again in the window. */
  replayed: { checked: number; uses: TokenUse[] };
}

type TokenUse = Stored & { token_id: string; at: number };

/** A comparison is null where either side is missing. */
type Judged = [
  seq: number,
  recorded: number,
  token: string | null,
  approved: 0 | 1,
  otherHash: 0 | 1 | null,
  otherClass: 0 | 1 | null,
  late: 0 | 1 | null,
  usedBefore: 0 | 1,
];

/** Holds each allow in the window that needs a token against the latest approval of that token before it. */
export function tokenFaults({ db, config, window }: AuditContext, gate: GateLog): TokenFaults {
  const tally = (): CheckTally => ({ checked: 0, faults: [] });
  const found: TokenFaults = {
    unapproved: tally(),
    mismatched: tally(),
    expired: tally(),
    replayed: { checked: 0, uses: [] },
  };
  if (!gate.logs.tokens) return found;

  const bounds = { gate: gate.name, exempt: JSON.stringify(gate.exempt), ...instantsOf(window, config.timezone) };
  const replayed = new Set<string>();
  for (const row of query<Judged>(db, JUDGE_ALLOWS).raw().iterate(bounds)) {
    const [seq, recorded, token, approved, otherHash, otherClass, late, usedBefore] = row;
    const judge = (check: CheckTally, atFault: number | boolean | null) => {
      if (atFault !== null) check.checked++;
      if (atFault) check.faults.push({ seq, recorded });
    };
    judge(found.unapproved, token === null || (gate.logs.approvals ? !approved : null));
    // A matching class with no hashes to compare leaves the content unchecked, and does not pass it.
    judge(found.mismatched, otherClass || otherHash);
    judge(found.expired, late);
    if (token !== null) found.replayed.checked++;
    if (token !== null && usedBefore) replayed.add(token);
  }
  const uses = query<TokenUse>(db, USES_OF_TOKENS);
  found.replayed.uses = uses.all({ ...bounds, tokens: JSON.stringify([...replayed]) });
  return found;
}

/**
 * How many of the window's allows were posted with a key and have a token but no id. The same row in a second request is
 * taken for a retry, so a replay of one of these may have left no trace.
 */
export function allowsWithoutId({ db, config, window }: AuditContext, gate: GateLog): number {
  const keys = JSON.stringify(readEvents(db, keyEvent).map(({ data }) => data.name));
  const bounds = { gate: gate.name, exempt: JSON.stringify(gate.exempt), ...instantsOf(window, config.timezone) };
  const posted = query<number>(
    db,
    `SELECT count(*) FROM gate_decisions d INDEXED BY gate_decisions_in_time
     CROSS JOIN events e ON e.seq = d.seq CROSS JOIN origins o ON o.id = e.origin CROSS JOIN ledger l ON l.seq = d.seq
     WHERE ${needsToken("d")} AND d.at >= @start AND d.at < @end AND d.token_id IS NOT NULL
       AND o.import <> '' AND o.key IN (SELECT value FROM json_each(@keys)) AND l.leaf ->> '$.data.id' IS NULL`,
  );
  const hasPosted = feedersOf(db, "gate").some(({ name, key }) => name === gate.name && key !== "");
  return hasPosted ? (posted.pluck().get({ ...bounds, keys }) ?? 0) : 0;
}

export function unboundApprovals({ db, config, window }: AuditContext, gate: GateLog): CheckTally {
  const bounds = { gate: gate.name, exempt: JSON.stringify(gate.exempt), ...instantsOf(window, config.timezone) };
  const approvals = `gate_approvals WHERE gate = @gate AND at >= @start AND at < @end AND action_class ${NOT_EXEMPT}`;
  const unbound = `SELECT seq, recorded FROM ${approvals} AND content_hash IS NULL ORDER BY at`;
  return {
    checked: query<number>(db, `SELECT count(*) FROM ${approvals}`).pluck().get(bounds) ?? 0,
    faults: query<Stored>(db, unbound).all(bounds),
  };
}

const NOT_EXEMPT = "NOT IN (SELECT value FROM json_each(@exempt))";

const needsToken = (row: string) =>
  `${row}.gate = @gate AND ${row}.scope = 'external' AND ${row}.decision = 'allow' AND ${row}.action_class ${NOT_EXEMPT}
    AND (@gate <> '${BUILT_IN_GATE}' OR ${row}.reason <> '${STANDING_APPROVAL}')`;

const JUDGE_ALLOWS = `
  SELECT d.seq, d.recorded, d.token_id, a.seq IS NOT NULL, a.content_hash <> e.content_hash,
    nullif(a.action_class, '') <> nullif(d.action_class, ''), d.at > a.expires,
    EXISTS (SELECT 1 FROM gate_decisions o INDEXED BY gate_decisions_by_token
      WHERE ${needsToken("o")} AND o.token_id = d.token_id AND o.at <= d.at AND o.seq <> d.seq)
  FROM gate_decisions d INDEXED BY gate_decisions_in_time
  CROSS JOIN events e ON e.seq = d.seq
  LEFT JOIN gate_approvals a ON a.seq = (
    SELECT seq FROM gate_approvals INDEXED BY gate_approvals_by_token
    WHERE gate = @gate AND token_id = d.token_id AND at <= d.at
    ORDER BY at DESC, content_hash DESC, action_class DESC, expires DESC LIMIT 1)
  WHERE ${needsToken("d")} AND d.at >= @start AND d.at < @end
  ORDER BY d.at`;

const USES_OF_TOKENS = `
  SELECT d.seq, d.recorded, d.token_id, d.at FROM json_each(@tokens) AS token
  CROSS JOIN gate_decisions d INDEXED BY gate_decisions_by_token ON d.token_id = token.value
  WHERE ${needsToken("d")} AND d.at < @end ORDER BY d.at`;
