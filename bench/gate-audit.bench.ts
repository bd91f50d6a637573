// Times the gate audit over a year of a busy hook, a mail gate and its Sent folder.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Clock } from "@/lib/base/clock";
import { addDays, DAY_MS } from "@/lib/base/days";
import { auditGates } from "@/lib/figures/gate/audit";
import { approvalEvent, gateEvent, sendEvent } from "@/lib/model/events/gate";
import type { NewEvent } from "@/lib/model/events/leaf";
import { append } from "@/lib/store/ledger/append";
import { openStore } from "@/lib/store/store";

const FIRST_DAY = "2025-01-01";
const DAYS = 365;
const HOOK_A_DAY = 2740;
const MAILS_A_DAY = 137;

const dir = mkdtempSync(path.join(tmpdir(), "dissent-bench-"));
const store = openStore({ data: dir });
store.syncConfig(Date.now());
try {
  for (let day = 0; day < DAYS; day++) append(store.db, eventsOn(day));
  console.log(`${HOOK_A_DAY * DAYS} hook decisions; ${MAILS_A_DAY * DAYS} approvals, allows and sends`);
  const to = addDays(FIRST_DAY, DAYS - 1);
  for (const days of [7, 90, DAYS]) {
    const context = {
      db: store.db,
      config: store.config(),
      window: { from: addDays(to, 1 - days), to },
    };
    const runs = Array.from({ length: 5 }, () => {
      const started = performance.now();
      const { findings } = auditGates({ ...context, clock: new Clock(Date.now()) });
      return { ms: performance.now() - started, found: findings.map(({ kind, count }) => `${kind} ${count}`) };
    }).sort((a, b) => a.ms - b.ms);
    console.log(`${days} days: ${runs[2]?.ms.toFixed(0)} ms (${runs[2]?.found.join(", ")})`);
  }
} finally {
  store.close();
  rmSync(dir, { recursive: true });
}

function eventsOn(day: number): NewEvent[] {
  const start = Date.parse(FIRST_DAY) + day * DAY_MS;
  const allowed = { decision: "allow", external: true } as const;
  const hook = Array.from({ length: HOOK_A_DAY }, (_, index) =>
    gateEvent.create(start + index * 30_000, { gate: "hook", ...allowed, action_class: `tool-${index % 12}` }),
  );
  const mail = Array.from({ length: MAILS_A_DAY }, (_, index) => {
    const at = start + index * 600_000;
    const id = crypto.randomUUID();
    const terms = { gate: "mail-gate", token_id: id, content_hash: `hash-${id}`, action_class: "email" };
    return [
      approvalEvent.create(at, { ...terms, expires: at + 60_000 }),
      gateEvent.create(at + 1000, { ...terms, ...allowed }),
      sendEvent.create(at + 2000, { message_id: id, content_hash: terms.content_hash }),
    ];
  });
  const weekly = day % 7 === 0 ? [sendEvent.create(start, { message_id: `weekly-${day}`, group: "weekly" })] : [];
  return [...hook, ...mail.flat(), ...weekly];
}
