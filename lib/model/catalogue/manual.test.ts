import { expect, test } from "vitest";
import { table } from "@/test/support/manual";
import { ALERT_KINDS, CATALOGUE } from "./alerts";
import { FINDING_KINDS, FINDINGS, isFindingKind } from "./findings";
import { STATE_NAMES, STATES } from "./states";

function page() {
  const watched = ALERT_KINDS.filter((kind) => !isFindingKind(kind));
  return `# States, findings and alerts

Everything that Dissent can say is wrong. These tables are written from \`lib/model/catalogue\`, which the review, the alerts, the pages and the CLI read too.

## States of a pair

A pair is in the first state that fits. Only \`sound\` is green. Every critical or serious state opens an alert.

${table(
  ["State", "Shown as", "Severity", "When"],
  STATE_NAMES.map((name) => [`\`${name}\``, STATES[name].title, STATES[name].severity, STATES[name].means]),
)}

## Findings

A report lists these under \`findings\`. An alert for a finding has the same \`kind\`. One for a state recovers when its check passes. One for an incident lapses when 14 days of checked events show no other.

${table(
  ["`kind`", "Severity", "Alerts", "Raised when", "What to do"],
  FINDING_KINDS.map((kind) => {
    const { severity, alerts, nature, means, next } = FINDINGS[kind];
    return [
      `\`${kind}\``,
      severity,
      alerts ? `As ${nature === "state" ? "a state" : "an incident"}` : "No",
      means,
      next,
    ];
  }),
)}

## Other alerts

${table(
  ["`kind`", "Severity", "Opens when"],
  watched.map((kind) => [`\`${kind}\``, CATALOGUE[kind].severity, CATALOGUE[kind].means]),
)}
`;
}

test("docs/reference/catalogue.md is what the catalogue gives (`npx vitest run manual -u` rewrites it)", async () => {
  await expect(page()).toMatchFileSnapshot("../../../docs/reference/catalogue.md");
});
