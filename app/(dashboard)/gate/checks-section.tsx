import { Badge } from "@/app/_components/badge";
import { Section } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import { counted } from "@/lib/base/format";
import type { GateLog } from "@/lib/figures/gate/gate-logs";
import type { Check } from "@/lib/model/report";
import type { GateView } from "./view";

const PROMISES: Record<string, string> = {
  allowed_without_approval: "Every external send had an approval",
  content_mismatch_allowed: "What was sent is what was approved",
  token_replayed: "No token was used twice",
  expired_token_allowed: "No expired token was accepted",
  approval_not_content_bound: "Every approval names its content",
  allowed_while_frozen: "Nothing left during a freeze",
  delivery_unknown: "Every delivery has a known outcome",
  partly_sent: "No mail reached only some recipients",
  blind_gate: "The gate sometimes refuses",
  bypass: "Nothing went around the gate",
};

const RESULTS = {
  passed: <Badge tone="good">Passed</Badge>,
  failed: <Badge tone="bad">Failed</Badge>,
  not_checkable: <Badge tone="unknown">Not checkable</Badge>,
};

const COLUMNS: Column<Check>[] = [
  { header: "Check", cell: ({ kind }) => PROMISES[kind] },
  { header: "Result", cell: ({ result }) => RESULTS[result] },
  {
    header: "Basis",
    wide: true,
    cell: ({ checked, missing }) => (
      <span className="text-muted">
        {missing ? `The log lacks ${missing}` : `${counted(checked, "event")} checked`}
      </span>
    ),
  },
];

export function ChecksSection({ view, gate }: { view: GateView; gate: GateLog }) {
  const checks = view.audit.checks.filter(({ kind, subject }) => subject === gate.name && kind in PROMISES);
  const exempt =
    gate.exempt.length > 0 ? ` Nor do its classes with a standing approval: ${gate.exempt.join(", ")}.` : "";
  return (
    <Section
      title={`Checks of ${gate.name}`}
      description={`Dry runs and messages to the owner need no token.${exempt}`}
    >
      <Table label={`Checks of ${gate.name}`} columns={COLUMNS} rows={checks} rowKey={({ kind }) => kind} />
    </Section>
  );
}
