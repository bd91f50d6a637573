import { Tag } from "@/app/_components/badge";
import { Section } from "@/app/_components/section";
import { Table } from "@/app/_components/table";
import { Term } from "@/app/_components/term";
import { percent } from "@/lib/base/format";
import { panelsSummary, ruleOf } from "@/lib/figures/compare/sentences";
import { type ComparedPanel, type Comparison, panelKind } from "@/lib/model/comparison";
import { scopeOf, scoreColumns } from "./score-columns";

export function PanelsSection({ comparison }: { comparison: Comparison }) {
  const { panels } = comparison;
  return (
    <Section
      id="panels"
      title="Which panel?"
      description={
        <>
          The best <Term of="panel">panels</Term> of two and of three. They are chosen on one half of the items and
          scored on the other, so that luck does not flatter the winner.
        </>
      }
    >
      <p className="wrap-anywhere max-w-3xl">{panelsSummary(comparison)}</p>
      <Table
        label="Best panels"
        rows={panels}
        rowKey={panelKind}
        columns={[
          { header: "Panel", cell: (panel) => <Members panel={panel} /> },
          ...scoreColumns<ComparedPanel>((panel) => [panel, { ...scopeOf(comparison), best_panel: panelKind(panel) }]),
          { header: "Against its best member", wide: true, cell: (panel) => <Cost panel={panel} /> },
        ]}
      />
    </Section>
  );
}

function Members({ panel }: { panel: ComparedPanel }) {
  return (
    <>
      <bdi className="wrap-anywhere font-medium">{panel.checkers.join(", ")}</bdi>
      <span className="block text-faint text-xs">
        {ruleOf(panel)} {panel.chosen && <Tag>chosen</Tag>}
      </span>
    </>
  );
}

function Cost({ panel }: { panel: ComparedPanel }) {
  const change = (rate: "catch" | "false_rejection") =>
    `${percent(panel.alone[rate]?.rate ?? 0)} → ${percent(panel[rate]?.rate ?? 0)}`;
  return (
    <div className="text-xs">
      <bdi className="wrap-anywhere text-faint">{panel.alone.checker}</bdi>
      <span className="block whitespace-nowrap">Catch {change("catch")}</span>
      <span className="block whitespace-nowrap">False rejections {change("false_rejection")}</span>
    </div>
  );
}
