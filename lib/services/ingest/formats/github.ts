import { z } from "zod";
import { columnReader, isRow, type Row } from "@/lib/model/rows/columns";
import type { Reader } from "../input/reader";
import { voteIn } from "./github-votes";
import { hasKeys } from "./keys";
import { anyList, checked, event, followedBy, optionalText, type RecordPart, readRecords } from "./records";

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
  read(input, { head }) {
    const seen: Seen = { firsts: new Map(), unfinished: new Map() };
    const read = readRecords(input, head, (record) => partsOf(record, seen));
    return followedBy(read, () => [...seen.unfinished.values()].map((skipped) => ({ skipped })));
  },
};

/** What earlier records of the input have shown. */
interface Seen {
  /** Whether a reviewer's first verdict on a pull request is known, or was lost to a dismissal. */
  firsts: Map<string, "known" | "lost">;
  /** The lists whose last page has not come, each with what to say of it. */
  unfinished: Map<string, string>;
}

const REVIEWS_PER_PAGE = 100;
const MORE_REVIEWS =
  "more reviews may exist: a pull request's list ends at a full page. Fetch them with gh api --paginate";
const MORE_PULLS = "more pull requests exist than this input holds. Fetch them with gh api --paginate";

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
  .transform((given) => given?.login?.replace(/^app\/|\[bot\]$/g, "") || undefined);

const reviewSchema = z.object({
  id: z.union([z.string(), z.number()]).nullish(),
  node_id: optionalText,
  state: z.string().toUpperCase(),
  previousReviewState: optionalText,
  author: account,
  user: account,
  submittedAt: optionalText,
  submitted_at: optionalText,
  body: optionalText,
  url: optionalText,
  html_url: optionalText,
});

const page = z.object({ nodes: anyList, pageInfo: z.object({ hasNextPage: z.boolean() }).optional().catch(undefined) });
const nodes = z.union([z.array(z.unknown()), page.transform((listed) => listed.nodes)]).catch([]);

const pullSchema = z.object({
  url: optionalText,
  author: account,
  reviews: z.union(
    [z.array(z.unknown()).transform((nodes) => ({ nodes, pageInfo: undefined })), page],
    "expected a list. Ask gh for `reviews`, since `latestReviews` hides earlier objections",
  ),
  comments: nodes,
  timelineItems: nodes,
});

/** GraphQL's `ReviewDismissedEvent`, the only place that keeps what a dismissed review said. */
const dismissalSchema = z.object({ previousReviewState: z.string(), review: z.object({ id: z.string() }) });

interface Pull {
  url?: string;
  author?: string;
}

const webhookSchema = z.object({
  review: z.unknown(),
  pull_request: z.object({ html_url: optionalText, user: account }),
});

const repositoryIn = columnReader("data.repository");

function* partsOf(record: Row, seen: Seen): Generator<RecordPart> {
  const repository = repositoryIn(record);
  if (isRow(repository)) {
    const listed = isRow(repository.pullRequests) ? repository.pullRequests.nodes : [repository.pullRequest];
    if (page.safeParse(repository.pullRequests).data?.pageInfo?.hasNextPage) seen.unfinished.set("pulls", MORE_PULLS);
    else seen.unfinished.delete("pulls");
    yield* checked("a list of pull requests", z.array(z.unknown()), listed, function* (pulls) {
      if (pulls.length === 0) yield { skipped: "a page with no pull requests" };
      for (const pull of pulls) yield* pullParts(pull, seen);
    });
  } else if ("review" in record) {
    yield* checked("a review webhook", webhookSchema, record, ({ review, pull_request }) =>
      reviewParts(review, { url: pull_request.html_url, author: pull_request.user }, seen),
    );
  } else if ("pull_request_url" in record) yield* reviewParts(record, {}, seen);
  else yield* pullParts(record, seen);
}

function pullParts(source: unknown, seen: Seen): Iterable<RecordPart> {
  return checked("a pull request with its reviews", pullSchema, source, function* (listed) {
    const { reviews, comments, timelineItems, ...pull } = listed;
    if (reviews.pageInfo?.hasNextPage ?? reviews.nodes.length === REVIEWS_PER_PAGE) {
      seen.unfinished.set(`reviews ${pull.url}`, MORE_REVIEWS);
    } else if (pull.url || reviews.pageInfo) seen.unfinished.delete(`reviews ${pull.url}`);
    const dismissals = timelineItems.flatMap((item) => dismissalSchema.safeParse(item).data ?? []);
    const before = new Map(dismissals.map(({ review, previousReviewState }) => [review.id, previousReviewState]));
    if (reviews.nodes.length === 0) yield { skipped: "a pull request with no review" };
    for (const review of reviews.nodes) yield* reviewParts(review, pull, seen, before);
    for (const comment of comments.filter(isRow)) {
      yield* reviewParts({ ...comment, state: "COMMENTED", submittedAt: comment.createdAt }, pull, seen);
    }
  });
}

function reviewParts(source: unknown, pull: Pull, seen: Seen, before?: Map<unknown, string>): Iterable<RecordPart> {
  return checked("a review", reviewSchema, source, function* (review) {
    const earlier = review.state === "DISMISSED" ? (review.previousReviewState ?? before?.get(review.id)) : undefined;
    const state = earlier?.toUpperCase() ?? review.state;
    const proposal = pull.url ?? (review.html_url ?? review.url)?.split("#")[0];
    const reviewer = review.author ?? review.user ?? DELETED_REVIEWER;
    const vote = state === "COMMENTED" && reviewer !== pull.author ? voteIn(review.body ?? "") : undefined;
    const skipped = vote ? undefined : NOT_JUDGED.get(state);

    const key = `${proposal} ${reviewer}`;
    if (proposal && !seen.firsts.has(key)) {
      if (state === "DISMISSED") seen.firsts.set(key, "lost");
      else if (VERDICTS.has(state)) seen.firsts.set(key, "known");
    }
    if (skipped) return yield { skipped };
    // A reviewer's first verdict counts, and an approval must not stand in for one that may have been an objection.
    const isStandIn = state === "APPROVED" && seen.firsts.get(key) === "lost";
    const fields = {
      id: review.node_id ?? review.id,
      at: review.submittedAt ?? review.submitted_at,
      proposal,
      maker: pull.author ?? UNNAMED_AUTHOR,
      checker: vote?.seat ? `${reviewer}:${vote.seat}` : reviewer,
      verdict: vote?.verdict ?? VERDICTS.get(state) ?? state,
      ...(isStandIn && { verdict: "abstain", stored_as: { verdict: "approve" } }),
      reason: review.body,
    };
    yield event(fields, { ...(source as Row), pull_request: pull });
  });
}
