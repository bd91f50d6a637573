import { type Db, prepared } from "@/db/connection";
import { dayOf } from "@/lib/base/days";
import type { DecisionScope } from "@/lib/model/events/gate";
import {
  approvalEvent,
  freezeEvent,
  type GateData,
  gateEvent,
  reassessmentEvent,
  sendEvent,
} from "@/lib/model/events/gate";
import type { Leaf } from "@/lib/model/events/leaf";
import { rollupZone } from "@/lib/store/queries/config";
import type { Projection } from "./projection";

/** What decisions are counted by, in the order of `FACETS`. */
type Facets = [
  gate: string,
  scope: DecisionScope,
  decision: string,
  reason: string,
  actionClass: string,
  matchable: number,
];
type Counted = [at: number, ...Facets];

const FACETS = "gate, scope, decision, reason, action_class, matchable";
const TABLE_OF_TYPE: Record<string, string> = {
  gate: "gate_decisions",
  approval: "gate_approvals",
  freeze: "gate_freezes",
  send: "sends",
};

/** Narrow copies of the events that the audit reads, so that a report parses none of their leaves. */
export const auditProjection: Projection = {
  tables: ["gate_daily", ...Object.values(TABLE_OF_TYPE)],

  add(db, leaves) {
    for (const leaf of leaves) store(db, leaf);
    countByDay(db, rollupZone(db), decisionsAmong(leaves), 1);
  },

  retract(db, leaves) {
    for (const { type, seq } of leaves) {
      if (TABLE_OF_TYPE[type]) prepared(db, `DELETE FROM ${TABLE_OF_TYPE[type]} WHERE seq = ?`).run(seq);
    }
    countByDay(db, rollupZone(db), decisionsAmong(leaves), -1);
    prepared(db, "DELETE FROM gate_daily WHERE count = 0").run();
  },

  rezone(db) {
    prepared(db, "DELETE FROM gate_daily").run();
    countByDay(
      db,
      rollupZone(db),
      prepared<Counted>(db, `SELECT at, ${FACETS} FROM gate_decisions`).raw().iterate(),
      1,
    );
  },
};

function store(db: Db, leaf: Leaf): void {
  const { seq, at, recorded } = leaf;
  if (gateEvent.is(leaf)) {
    const { token_id, envelope } = leaf.data;
    prepared(db, INSERT_DECISION).run(seq, at, recorded, ...facetsOf(leaf.data), token_id, envelope);
  } else if (approvalEvent.is(leaf)) {
    const { gate, token_id, action_class = "", content_hash, expires } = leaf.data;
    prepared(db, INSERT_APPROVAL).run(seq, at, recorded, gate, token_id, action_class, content_hash, expires);
  } else if (freezeEvent.is(leaf)) {
    prepared(db, INSERT_FREEZE).run(seq, at, leaf.data.gate, Number(leaf.data.frozen));
  } else if (sendEvent.is(leaf)) {
    const { message_id, content_hash, content_hashes = [], envelope, group, set_aside } = leaf.data;
    const hashes = JSON.stringify(content_hash ? [content_hash, ...content_hashes] : content_hashes);
    const bareId = message_id?.replace(/^<(.*)>$/, "$1");
    // A receipt names no recipients, so its repeats are known by their content alone.
    prepared(db, INSERT_SEND).run(seq, at, recorded, bareId, hashes, envelope, group ?? content_hash, set_aside);
  } else if (reassessmentEvent.is(leaf)) {
    const update = prepared(db, "UPDATE sends SET set_aside = ? WHERE seq IN (SELECT value FROM json_each(?))");
    for (const [why, seqs] of Object.entries(leaf.data))
      update.run(why === "neither" ? null : why, JSON.stringify(seqs));
  }
}

function decisionsAmong(leaves: readonly Leaf[]): Counted[] {
  return leaves.filter(gateEvent.is).map((leaf) => [leaf.at, ...facetsOf(leaf.data)]);
}

function facetsOf(data: GateData): Facets {
  const scope = data.dry_run ? "dry_run" : data.external ? "external" : "owner";
  const matchable = Boolean(data.message_id ?? data.content_hash ?? data.envelope);
  return [data.gate, scope, data.decision, data.reason ?? "", data.action_class ?? "", Number(matchable)];
}

/** Sums in memory first, so that a batch writes each row of counts once. */
function countByDay(db: Db, zone: string, decisions: Iterable<Counted>, sign: 1 | -1): void {
  const sums = new Map<string, { row: (string | number)[]; count: number }>();
  for (const [at, ...facets] of decisions) {
    const row = [dayOf(at, zone), ...facets];
    const key = row.join("\0");
    const sum = sums.get(key);
    if (sum) sum.count += sign;
    else sums.set(key, { row, count: sign });
  }
  for (const { row, count } of sums.values()) prepared(db, ADD_DAILY).run(...row, count);
}

const INSERT_DECISION = `INSERT INTO gate_decisions (seq, at, recorded, ${FACETS}, token_id, envelope)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;
const INSERT_APPROVAL = `INSERT INTO gate_approvals (seq, at, recorded, gate, token_id, action_class, content_hash, expires)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
const INSERT_FREEZE = "INSERT INTO gate_freezes (seq, at, gate, frozen) VALUES (?, ?, ?, ?)";
const INSERT_SEND = `INSERT INTO sends (seq, at, recorded, message_id, hashes, envelope, group_key, set_aside)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
const ADD_DAILY = `INSERT INTO gate_daily (day, ${FACETS}, count) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET count = count + excluded.count`;
