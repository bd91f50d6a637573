import Link from "next/link";
import { AxisCell, markWord } from "@/app/_components/axes-figure";
import { Term } from "@/app/_components/term";
import { sentenceCase } from "@/lib/base/format";
import type { WindowQuery } from "@/lib/base/window";
import { levelText, markOf } from "@/lib/figures/wording/independence";
import { AXES, AXIS_QUESTIONS } from "@/lib/model/config/axes";
import type { PairReport } from "@/lib/model/report";
import { tabHref } from "./tabs";

/** The six axes, each with its question and its level. */
export function AxesCard({ pair, days }: { pair: PairReport; days: WindowQuery }) {
  return (
    <section className="card flex break-inside-avoid flex-col gap-1 px-4 py-3">
      <div className="flex flex-wrap items-baseline gap-x-3">
        <h2 className="font-semibold">Independence</h2>
        <p className="text-muted text-sm">
          How separate the <Term of="checker">checker</Term> is from its <Term of="maker">maker</Term>
        </p>
      </div>
      <ul aria-label="The six axes" className="-mx-2 grid sm:grid-cols-2 xl:grid-cols-3">
        {AXES.map((axis) => {
          const result = pair.independence.axes[axis];
          const mark = markOf(result);
          return (
            <li key={axis}>
              <Link
                href={tabHref(pair, "independence", days)}
                prefetch={false}
                className="flex gap-2 rounded-md px-2 py-1 hover:bg-sunken"
              >
                <AxisCell mark={mark} className="mt-0.5" />
                <span className="text-sm">
                  <span className="font-medium">{sentenceCase(axis)}:</span>{" "}
                  {mark === "partial" ? levelText(result) : markWord(mark)}
                  <span className="block text-muted text-xs">{AXIS_QUESTIONS[axis]}</span>
                </span>
              </Link>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
