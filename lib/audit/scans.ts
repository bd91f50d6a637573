import { configEvent } from "@/lib/config/event";
import { counted, dayName } from "@/lib/format";
import { readEvents } from "@/lib/ledger/read";
import type { Audit } from "@/lib/report/context";
import { scanSettings } from "@/lib/scan/settings";
import { dayOf } from "@/lib/time/days";
import { instantsOf } from "@/lib/time/window";
import { scanEvent } from "./events";
import type { AuditContext } from "./gate-logs";
import { checkResult, findingOf, isPastGrace, together } from "./outcome";

const FAILED = { kind: "scan_failed", subject: "scan" };
const STALE = { kind: "scan_stale", subject: "scan" };

export type LastScan = NonNullable<ReturnType<typeof lastScan>>;

/** Whether the bypass scan, as of the window's end, was clean and still running. */
export function checkScans(context: AuditContext, scan: LastScan | undefined): Audit {
  return together([checkOutcome(context, scan), checkAge(context, scan)]);
}

/** The last scan up to the window's end. Of several at one instant, the worst. */
export function lastScan({ db, config, window }: AuditContext) {
  const { end } = instantsOf(window, config.timezone);
  const [latest] = readEvents(db, scanEvent, { end, newestFirst: true, limit: 1 });
  const tied = latest ? readEvents(db, scanEvent, { start: latest.at, end }) : [];
  return ["findings", "error", "clean"].flatMap((result) => tied.filter(({ data }) => data.result === result))[0];
}

function checkOutcome(context: AuditContext, scan: LastScan | undefined): Audit {
  if (!scan) return checkResult({ ...FAILED, checked: 0, missing: "scan events" });
  const { result, findings } = scan.data;
  if (result === "clean") return checkResult({ ...FAILED, checked: 1 });
  const wording =
    result === "error"
      ? { summary: "The last bypass scan crashed, so nothing was checked.", next: "Run `dissent scan` to see why." }
      : {
          summary: `The last bypass scan found ${findings ? counted(findings, "send") : "sends"} outside the wrapper.`,
          next: "Route each through the gate, or list it under scan.allow with a reason.",
        };
  return checkResult({ ...FAILED, checked: 1 }, [
    findingOf(context, { ...FAILED, severity: "serious", ...wording }, [scan]),
  ]);
}

function checkAge(context: AuditContext, scan: LastScan | undefined): Audit {
  const { config, window, now } = context;
  const isScheduled = config.scan.paths.length > 0;
  const since = scan ?? (isScheduled ? firstScheduled(context) : undefined);
  const asOf = Math.min(now, instantsOf(window, config.timezone).end);
  const checked = scan ? 1 : 0;
  if (!since || asOf - since.at <= 2 * config.scan.every) {
    return checkResult({ ...STALE, checked, missing: scan ? undefined : "scan events" });
  }
  const day = dayName(dayOf(since.at, config.timezone));
  const wording = {
    severity: "warning" as const,
    summary: scan ? `No bypass scan has run since ${day}.` : `No bypass scan has run since it was set up on ${day}.`,
    next: "List your code under scan.paths and keep `dissent serve` running, or check the job that sends the scans.",
    // One scan run by hand promises no other.
    pages: (isScheduled || since.origin.import !== undefined) && isPastGrace(since, now),
  };
  return checkResult({ ...STALE, checked }, [findingOf(context, { ...STALE, ...wording }, [since])]);
}

/** The config version from which scans have been asked for without a break. */
function firstScheduled({ db }: AuditContext) {
  const versions = readEvents(db, configEvent);
  const lastWithout = versions.findLastIndex(
    ({ data }) => !scanSettings.safeParse(data.settings.scan).data?.paths.length,
  );
  return versions[lastWithout + 1];
}
