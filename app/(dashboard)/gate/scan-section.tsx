import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Code } from "@/app/_components/code";
import { Section } from "@/app/_components/section";
import { Time } from "@/app/_components/time";
import { count, counted } from "@/lib/base/format";
import { lastScan } from "@/lib/figures/gate/scans";
import { eventHref } from "@/lib/model/evidence-filter";
import type { GateView } from "./view";

const MOST_PLACES = 10;
const RESULTS = { clean: "found nothing", findings: "found sends outside the gate", error: "crashed" };

export function ScanSection({ view: { context, audit } }: { view: GateView }) {
  const scan = lastScan(context);
  if (!scan) return null;
  const { result, files, in_tests: inTests = 0 } = scan.data;
  const outside = result === "clean" && inTests > 0 ? " outside tests" : "";
  const isStale = audit.findings.some(({ kind }) => kind === "scan_stale");
  const places = scan.text?.findings ?? [];
  return (
    <Section id="scan" title="Scan of the agents' code">
      <Callout
        tone={result !== "clean" ? "bad" : isStale ? "unknown" : "good"}
        title={`The last scan ${RESULTS[result]}${outside}${isStale ? ", and is out of date" : ""}`}
        actions={
          <ButtonLink small href={eventHref(scan.seq)}>
            See the scan
          </ButtonLink>
        }
      >
        <p>
          <Time at={scan.at} />
          {files !== undefined && `, ${counted(files, "file")}`}.{" "}
          {inTests > 0 && `Tests hold ${counted(inTests, "send")}, listed with the scan. `}
          {scan.text?.error}
        </p>
        {places.slice(0, MOST_PLACES).map(({ file, line, primitive }) => (
          <p key={`${file}:${line} ${primitive}`}>
            <Code>{`${file}:${line}`}</Code> {primitive}
          </p>
        ))}
        {places.length > MOST_PLACES && <p>and {count(places.length - MOST_PLACES)} more</p>}
      </Callout>
    </Section>
  );
}
