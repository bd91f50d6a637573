import Form from "next/form";
import { Button } from "@/app/_components/button";
import { Select } from "@/app/_components/fields";
import { CountLink } from "@/app/_components/figures";
import { Section } from "@/app/_components/section";
import { Table } from "@/app/_components/table";
import { pValueText } from "@/lib/figures/compare/sentences";
import type { Comparison, Versus } from "@/lib/model/comparison";
import type { Truth } from "@/lib/model/events/verdicts";
import { type EvidenceFilter, evidenceHref } from "@/lib/model/evidence-filter";
import { FlippedItems } from "./flipped-items";
import { scopeOf, scoreColumns, undecidedColumns, WeightedNote } from "./score-columns";

const SIDES = ["a", "b"] as const;
type Side = (typeof SIDES)[number];

/** `given` is the page's query, which the form carries along. */
export function VersusSection({ comparison, given }: { comparison: Comparison; given: Record<string, string> }) {
  const { checkers, versus, replacement } = comparison;
  const names = checkers.flatMap(({ checker, variants, unmeasured }) => [
    checker,
    ...[...variants, ...(unmeasured ? [unmeasured] : [])].map((one) => `${checker}@${one}`),
  ]);
  const choices = [...new Set([...names, ...(versus ? [versus.a, versus.b] : [])])];
  if (choices.length < 2) return null;
  // The likeliest question: the checker asked about, or the best, against the next on the same work, or else against its own past.
  const best = checkers.find(({ checker }) => checker === replacement?.checker) ?? checkers[0];
  const rest = checkers.filter((one) => one !== best);
  const rival = rest.find(({ makers }) => makers.some((maker) => best?.makers.includes(maker))) ?? rest[0];
  const [a, b] = rival ? [best?.checker, rival.checker] : choices.slice(choices.length > 2 ? 1 : 0);
  const chosen = versus ?? { a, b: replacement?.rival?.name ?? b };
  return (
    <Section
      id="versus"
      title="Is one better than another?"
      description="Two checkers, or two models or versions of one, on the items that both decided."
    >
      <Form action="/compare" className="flex flex-wrap items-end gap-2 print:hidden">
        {Object.entries(given).map(
          ([name, value]) =>
            name !== "a" && name !== "b" && <input key={name} type="hidden" name={name} value={value} />,
        )}
        {SIDES.map((side) => (
          <Select
            key={side + chosen[side]}
            label={`Checker ${side.toUpperCase()}`}
            name={side}
            defaultValue={chosen[side]}
            className="flex-1 basis-40 sm:max-w-72"
          >
            {choices.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </Select>
        ))}
        <Button type="submit">Compare</Button>
      </Form>
      {versus && <Result versus={versus} scope={scopeOf(comparison)} />}
    </Section>
  );
}

function Result({ versus, scope }: { versus: Versus; scope: EvidenceFilter }) {
  const summary = <p className="wrap-anywhere max-w-3xl">{versus.summary}</p>;
  if (versus.bad.shared + versus.good.shared === 0) return summary;
  const filterOf = (side: Side) => ({ ...scope, checker: versus[side], versus: versus[side === "a" ? "b" : "a"] });
  const flipsHref = (truth: Truth, side: Side) =>
    evidenceHref({ ...filterOf(side), compared: truth === "bad" ? "caught" : "false_rejections", flipped: "true" });
  return (
    <>
      {summary}
      {versus.at_worst && (
        <p className="max-w-3xl text-muted text-sm">
          The rates and tests below leave out the items that got no verdict, so they flatter whoever left them.
        </p>
      )}
      <Table
        label="Each on the shared items"
        rows={SIDES}
        rowKey={(side) => side}
        columns={[
          {
            header: "On the shared items",
            cell: (side) => (
              <>
                <span className="text-muted">{side.toUpperCase()}.</span>{" "}
                <bdi className="wrap-anywhere font-medium">{versus[side]}</bdi>
              </>
            ),
          },
          ...scoreColumns<Side>((side) => [versus.scores[side], filterOf(side)]),
          ...undecidedColumns<Side>(SIDES, (side) => [versus.undecided[side], filterOf(side)]),
        ]}
      />
      <Table<Truth>
        label="Where they differ"
        rows={["bad", "good"]}
        rowKey={(truth) => truth}
        columns={[
          {
            header: "Where they differ",
            cell: (truth) => (truth === "bad" ? "Bad work, caught" : "Good work, rejected"),
          },
          ...SIDES.map((side) => ({
            header: `Only by ${side.toUpperCase()}`,
            numeric: true,
            cell: (truth: Truth) => <CountLink count={versus[truth][`only_${side}`]} href={flipsHref(truth, side)} />,
          })),
          {
            header: versus.weighted ? "McNemar's test, weighted" : "McNemar's test",
            numeric: true,
            cell: (truth) => {
              const p = versus[truth][versus.weighted ? "weighted_p_value" : "p_value"];
              return p === null ? "too few labels" : pValueText(p);
            },
          },
        ]}
      />
      {versus.weighted && <WeightedNote />}
      <FlippedItems versus={versus} hrefOf={flipsHref} />
    </>
  );
}
