import { z } from "zod";
import { columnReader, isRow, type Row } from "@/lib/model/rows/columns";
import type { Reader } from "../input/reader";
import { hasKeys } from "./keys";
import { anyList, checked, event, optionalText, type RecordPart, readRecords } from "./records";

/** Pull request reviews as `gh` prints them, and as GitHub's REST API, GraphQL API and webhook give them. */
export const githubReader: Reader = {
  name: "github",
  recognises: (head) =>
    hasKeys(head, "reviews.author.login") ||
    hasKeys(head, "latestReviews") ||
    hasKeys(head, "reviews", "author.login") ||
    hasKeys(head, "state", "pull_request_url") ||
    hasKeys(head, "review.state", "review.pull_request_url") ||
    hasKeys(head, "data.repository.pullRequest.reviews") ||
    hasKeys(head, "data.repository.pullRequests.nodes.reviews"),
  read: (input, { head }) => readRecords(input, head, partsOf),
};

/** GitHub's own name for a deleted account. */
const DELETED_REVIEWER = "ghost";
const UNNAMED_AUTHOR = "author";

const VERDICTS = new Map(Object.entries({ APPROVED: "approve", CHANGES_REQUESTED: "reject" }));
const NOT_JUDGED = new Map(
  Object.entries({
    COMMENTED: "a review that only comments",
    DISMISSED: "a dismissed review, whose verdict GitHub no longer gives",
    PENDING: "a review that is not submitted yet",
  }),
);

/** One bot is `app/name`, `name` and `name[bot]`, depending on who is asked. */
const account = z
  .object({ login: optionalText })
  .nullish()
  .transform((given) => given?.login?.replace(/^app\/|\[bot\]$/g, ""));

const reviewSchema = z.object({
  id: z.union([z.string(), z.number()]).nullish(),
  node_id: optionalText,
  state: z.string().toUpperCase(),
  author: account,
  user: account,
  submittedAt: optionalText,
  submitted_at: optionalText,
  body: optionalText,
  url: optionalText,
  html_url: optionalText,
});

const pullSchema = z.object({
  url: optionalText,
  author: account,
  reviews: z.union(
    [z.array(z.unknown()), z.object({ nodes: anyList }).transform(({ nodes }) => nodes)],
    "expected a list. Ask gh for `reviews`, since `latestReviews` hides earlier objections",
  ),
});

const webhookSchema = z.object({
  review: z.unknown(),
  pull_request: z.object({ html_url: optionalText, user: account }),
});

const repositoryIn = columnReader("data.repository");

function* partsOf(record: Row): Generator<RecordPart> {
  const repository = repositoryIn(record);
  if (isRow(repository)) {
    const listed = isRow(repository.pullRequests) ? repository.pullRequests.nodes : [repository.pullRequest];
    yield* checked("a list of pull requests", z.array(z.unknown()), listed, function* (pulls) {
      if (pulls.length === 0) yield { skipped: "a page with no pull requests" };
      for (const pull of pulls) yield* pullParts(pull);
    });
  } else if ("review" in record) {
    yield* checked("a review webhook", webhookSchema, record, ({ review, pull_request }) =>
      reviewParts(review, { url: pull_request.html_url, author: pull_request.user }),
    );
  } else if ("pull_request_url" in record) yield* reviewParts(record, {});
  else yield* pullParts(record);
}

function pullParts(source: unknown): Iterable<RecordPart> {
  return checked("a pull request with its reviews", pullSchema, source, function* ({ reviews, ...pull }) {
    if (reviews.length === 0) yield { skipped: "a pull request with no review" };
    for (const review of reviews) yield* reviewParts(review, pull);
  });
}

function reviewParts(source: unknown, pull: { url?: string; author?: string }): Iterable<RecordPart> {
  return checked("a review", reviewSchema, source, function* (review) {
    const skipped = NOT_JUDGED.get(review.state);
    if (skipped) return yield { skipped };
    const fields = {
      id: review.node_id ?? review.id,
      at: review.submittedAt ?? review.submitted_at,
      proposal: pull.url ?? (review.html_url ?? review.url)?.split("#")[0],
      maker: pull.author ?? UNNAMED_AUTHOR,
      checker: review.author ?? review.user ?? DELETED_REVIEWER,
      verdict: VERDICTS.get(review.state) ?? review.state,
      reason: review.body,
    };
    yield event(fields, { ...(source as Row), pull_request: pull });
  });
}
