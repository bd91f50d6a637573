import { CountLink, Rate, Unknown } from "@/app/_components/figures";
import type { Column } from "@/app/_components/table";
import { Term } from "@/app/_components/term";
import type { Comparison, Score, Undecided } from "@/lib/model/comparison";
import { type EvidenceFilter, evidenceHref } from "@/lib/model/evidence-filter";

/** What the evidence filters of all a comparison's counts have in common. */
export function scopeOf({ window, source, maker }: Comparison): EvidenceFilter {
  return { ...window, scored_on: source, maker: maker ?? undefined };
}

/** The columns of a score, for checkers, panels and the two sides of a test alike. A page explains them once. */
export function scoreColumns<Row>(read: (row: Row) => [Score, EvidenceFilter], explained = false): Column<Row>[] {
  const share = (
    header: string,
    rate: "catch" | "false_rejection",
    part: "caught" | "false_rejections",
    whole: "bad" | "good",
  ) => ({
    header,
    control: explained ? <Term of={rate === "catch" ? "catch_rate" : "false_rejections"} /> : undefined,
    numeric: true,
    cell: (row: Row) => {
      const [score, filter] = read(row);
      if (score[whole] === 0) return <Unknown>no {whole} items</Unknown>;
      return (
        <>
          <Rate value={score[rate]} missing="no estimate" />
          <span className="block text-xs">
            <CountLink count={score[part]} href={evidenceHref({ ...filter, compared: part })} />
            <span className="text-faint"> of </span>
            <CountLink count={score[whole]} href={evidenceHref({ ...filter, compared: whole })} />
          </span>
        </>
      );
    },
  });
  return [
    share("Catch rate", "catch", "caught", "bad"),
    share("False rejections", "false_rejection", "false_rejections", "good"),
    {
      header: "Balanced accuracy",
      numeric: true,
      cell: (row) => {
        const [{ balanced_accuracy: rate, balanced_interval }] = read(row);
        return <Rate stacked value={balanced_interval && { rate, ...balanced_interval }} missing="unknown" />;
      },
    },
    {
      header: "Kappa",
      control: <abbr title="Agreement with the truth beyond chance: 0 is chance, and 1 is perfect">Kappa</abbr>,
      numeric: true,
      cell: (row) => read(row)[0].kappa?.toFixed(2) ?? <Unknown />,
    },
  ];
}

/** The items that got no verdict. There is no such column where no row has any. */
export function undecidedColumns<Row>(
  rows: readonly Row[],
  read: (row: Row) => [Undecided, EvidenceFilter],
): Column<Row>[] {
  if (rows.every((row) => read(row)[0].undecided_bad + read(row)[0].undecided_good === 0)) return [];
  const cell = (row: Row) => {
    const [counts, filter] = read(row);
    return (["bad", "good"] as const).map((truth) => (
      <span key={truth} className="block whitespace-nowrap text-xs">
        <CountLink
          count={counts[`undecided_${truth}`]}
          href={evidenceHref({ ...filter, compared: `undecided_${truth}` })}
        />
        <span className="text-faint"> {truth}</span>
      </span>
    ));
  };
  return [{ header: "No verdict", numeric: true, cell }];
}

export function WeightedNote() {
  return (
    <p className="max-w-3xl text-muted text-sm">
      Only some proposals have a label, and rejected ones are labelled more often. So rates weight the labels, and can
      differ from the plain counts under them.
    </p>
  );
}
