import { route } from "@/app/_server/route";
import { windowQuery } from "@/lib/base/window";
import { reviewMarkdown } from "@/lib/services/review/markdown";
import { buildReview } from "@/lib/services/review/review";
import { baseUrl } from "@/lib/store/base-url";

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
