import { route } from "@/app/_server/route";
import { reviewMarkdown } from "@/lib/review/markdown";
import { buildReview } from "@/lib/review/review";
import { baseUrl } from "@/lib/server/base-url";
import { windowQuery } from "@/lib/time/window";

export const GET = route(
  { summary: "A week's review as Markdown", roles: ["auditor"], query: windowQuery.pick({ week: true }) },
  ({ store, query, now }) => {
    const review = buildReview(store.db, store.config(), query.week, now);
    return new Response(reviewMarkdown(review, baseUrl(store)), {
      headers: {
        "content-type": "text/markdown; charset=utf-8",
        "content-disposition": `attachment; filename="review-${review.week}.md"`,
      },
    });
  },
);
