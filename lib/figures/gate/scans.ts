import { dayOf } from "@/lib/base/days";
import { counted, dayName } from "@/lib/base/format";
import { instantsOf } from "@/lib/base/window";
import type { Audit } from "@/lib/figures/audit";
import { checkResult, together } from "@/lib/figures/audit";
import { scanSettings } from "@/lib/model/config/scan";
import { configEvent } from "@/lib/model/events/config";
import { scanEvent } from "@/lib/model/events/gate";
import { readEvents } from "@/lib/store/queries/events";
import { findingOf, isPastGrace } from "./finding";
import type { AuditContext } from "./gate-logs";

const FAILED = { kind: "scan_failed", subject: "scan" } as const;
const STALE = { kind: "scan_stale", subject: "scan" } as const;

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
        };
  return checkResult({ ...FAILED, checked: 1 }, [findingOf(context, { ...FAILED, ...wording }, [scan])]);
}

function checkAge(context: AuditContext, scan: LastScan | undefined): Audit {
  const { config, window, clock } = context;
  const isScheduled = config.scan.paths.length > 0;
  const since = scan ?? (isScheduled ? firstScheduled(context) : undefined);
  const { end } = instantsOf(window, config.timezone);
  const checked = scan ? 1 : 0;
  if (!since || !clock.hasPassed(2 * config.scan.every, since.at, end)) {
    return checkResult({ ...STALE, checked, missing: scan ? undefined : "scan events" });
  }
  const day = dayName(dayOf(since.at, config.timezone));
  const wording = {
    summary: scan ? `No bypass scan has run since ${day}.` : `No bypass scan has run since it was set up on ${day}.`,
    // A single scan run by hand does not mean that more are expected.
    isDue: (isScheduled || since.origin.import !== undefined) && isPastGrace(since, clock),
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
