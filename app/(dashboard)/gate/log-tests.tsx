import { Badge } from "@/app/_components/badge";
import { Code } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { type Column, Table } from "@/app/_components/table";
import { counted } from "@/lib/base/format";
import type { GateLog } from "@/lib/figures/gate/gate-logs";
import { lastScan } from "@/lib/figures/gate/scans";
import type { Check } from "@/lib/model/report";
import type { GateView } from "./view";

const PROMISES: Record<string, string> = {
  allowed_without_approval: "Every external send had an approval",
  content_mismatch_allowed: "What was sent is what was approved",
  token_replayed: "No approval was used twice",
  expired_token_allowed: "No expired approval was accepted",
  approval_not_content_bound: "Every approval names its content",
  allowed_while_frozen: "Nothing left during a freeze",
  delivery_unknown: "Every delivery has a known outcome",
  partly_sent: "No mail reached only some recipients",
  blind_gate: "The gate sometimes refuses",
  bypass: "Nothing went around the gate",
  scan_failed: "The agents' code has no send outside the gate",
  scan_stale: "That code was scanned lately",
};

const RESULTS = {
  passed: <Badge tone="good">Passed</Badge>,
  failed: <Badge tone="bad">Failed</Badge>,
  not_checkable: <Badge tone="unknown">Could not run</Badge>,
};

const COLUMNS: Column<Check>[] = [
  { header: "Log test", cell: ({ kind }) => PROMISES[kind] },
  { header: "Result", cell: ({ result }) => RESULTS[result] },
  {
    header: "Basis",
    wide: true,
    cell: ({ checked, missing }) => (
      <span className="text-muted">{missing ? `The log lacks ${missing}` : `${counted(checked, "event")} tested`}</span>
    ),
  },
];

/** Of one gate, with those that belong to none. */
export function LogTests({ view: { audit, context }, gate }: { view: GateView; gate?: GateLog }) {
  const others = new Set(audit.logs.flatMap(({ name }) => (name === gate?.name ? [] : name)));
  const checks = audit.checks.filter(({ kind, subject }) => !others.has(subject) && kind in PROMISES);
  if (checks.length === 0) return null;
  const exempt = gate?.exempt.length ? ` Nor do its exempt classes: ${gate.exempt.join(", ")}.` : "";
  return (
    <Disclosure boxed summary="What the logs were tested for">
      {gate && (
        <p className="text-muted text-sm">
          These are the tests of {gate.name}. Dry runs and messages to the owner need no approval.{exempt}
        </p>
      )}
      <Table label="Log tests" columns={COLUMNS} rows={checks} rowKey={({ kind }) => kind} />
      {!lastScan(context) && (
        <p className="text-muted text-sm">
          To search your agents' code for sends outside the gate, run <Code>dissent scan --record FOLDER</Code>, or list
          the folder under <Code>scan.paths</Code> to have it searched daily.
        </p>
      )}
    </Disclosure>
  );
}
