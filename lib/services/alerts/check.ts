import { setTimeout as sleep } from "node:timers/promises";
import { dayOf } from "@/lib/base/days";
import { isDiskFault, messageOf, UserError } from "@/lib/base/errors";
import { lastDays } from "@/lib/base/window";
import { auditGuards } from "@/lib/figures/findings/unknown-gates";
import type { Finding } from "@/lib/model/report";
import type { ChannelHealth } from "@/lib/notify/channel-state";
import { channelHealth } from "@/lib/notify/channel-state";
import { deliverDue } from "@/lib/notify/deliver";
import { afterRetraction } from "@/lib/services/ingest/load/retracting";
import type { Store } from "@/lib/store/store";
import type { Evaluation } from "./evaluate";
import { pingHealth } from "./health";
import { PUT_OFF, ping, runPass } from "./pass";
import { tellDirectly } from "./pass-failure";
import type { WaitingFinding } from "./waiting";
import { waitingFindings } from "./waiting";

export interface CheckOutcome extends Evaluation {
  waiting: WaitingFinding[];
  /** Likely slips in the config. They open no alert, and whoever runs a check should still hear of them. */
  warnings: Pick<Finding, "kind" | "summary" | "next">[];
  channels: ChannelHealth[];
  pingError: string | null;
}

/** `dissent check`: one pass, its deliveries and its ping. It waits up to `waitMs` for a running import to end. */
export async function runCheck(store: Store, waitMs: number): Promise<CheckOutcome> {
  const deliver = () =>
    deliverDue(store, { eager: true }).catch(async (error) => {
      if (isDiskFault(error)) await tellDirectly(store, `Sending failed: ${messageOf(error)}`, Date.now());
      throw error;
    });
  const { evaluation, at } = await passBetweenImports(store, waitMs).finally(deliver);
  await ping(store, Date.now());
  const waiting = waitingFindings(store, evaluation.open, at);
  const config = store.config();
  const { findings } = auditGuards({ db: store.db, config, window: lastDays(1, dayOf(at, config.timezone)) });
  const warnings = findings.map(({ kind, summary, next }) => ({ kind, summary, next }));
  return {
    ...evaluation,
    waiting,
    warnings,
    channels: channelHealth(store),
    pingError: pingHealth(store)?.error ?? null,
  };
}

async function passBetweenImports(store: Store, waitMs: number): Promise<{ evaluation: Evaluation; at: number }> {
  await afterRetraction(store.db);
  const deadline = performance.now() + waitMs;
  for (;;) {
    const at = Date.now();
    const evaluation = await runPass(store, at);
    if (evaluation) return { evaluation, at };
    if (performance.now() >= deadline) throw new UserError(`${PUT_OFF} Try again when it has ended, or raise --wait.`);
    await sleep(250);
  }
}
