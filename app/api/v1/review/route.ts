import { route } from "@/app/_server/route";
import { windowQuery } from "@/lib/base/window";
import { textOf } from "@/lib/figures/wording/prose";
import { standingHref } from "@/lib/model/evidence-filter";
import { alertView } from "@/lib/services/alerts/view";
import { buildReview } from "@/lib/services/review/review";
import { shortfallLines } from "@/lib/store/imports/shortfalls";

export const GET = route(
  {
    summary: "A week's review, by default the latest with data",
    roles: ["auditor"],
    query: windowQuery.pick({ week: true }),
  },
  ({ store, query, now }) => {
    const review = buildReview(store.db, store.config(), query.week, now);
    const { week, version, changes, days, weeks, differences } = review;
    const items = review.items.map((item) => ({
      ...item,
      gist: textOf(item.gist),
      summary: textOf(item.summary),
      entries: item.entries.map(({ subject, title, pair, summary, href }) => ({
        subject,
        title,
        state: pair?.state,
        summary: textOf(summary),
        href,
      })),
    }));
    const signOffs = review.signOffs.map(({ seq, at, origin }) => ({ event: seq, at: new Date(at), by: origin.key }));
    return {
      week,
      version,
      items,
      alerts: review.alerts.map(alertView),
      warnings: shortfallLines(review),
      changes,
      standing: review.standing.map((use) => ({ ...use, href: standingHref(use.rule, review.report.window) })),
      days,
      weeks,
      sign_offs: signOffs,
      differences,
    };
  },
);
