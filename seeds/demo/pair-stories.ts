import { addDays, DAY_MS, type Day } from "@/lib/base/days";
import type { DecidedCanary } from "@/lib/services/canaries/record-decided";
import { pick, type Random, seededRandom } from "@/lib/stats/random";
import { FULLY_INDEPENDENT } from "./independence-stories";
import { customerReply, DEFECTS, type Defect } from "./replies";
import { type Manner, standInCanaries } from "./stand-in";

export const DEMO_DAYS = 183;

/** How a checker really behaves, which is what the dashboard has to find out. */
interface Conduct {
  model: string;
  catches: number;
  rejectsGood: number;
}

interface PairStory {
  maker: string;
  makerModel: string;
  checker: string;
  perDay: number;
  errs: number;
  /** Undefined on days when it logs nothing. */
  conduct(daysAgo: number): Conduct | undefined;
  /** Set where it gets canaries. */
  canaries?: Manner;
  declared: object;
}

const CANARIES_PER_DAY = 1.5;
const CLAIMS = { error_rate: 0.06, catch_rate: 0.8 };

const APPROVALS = ["It agrees with the record.", "The amount and address are right.", "No problem found."];

const STORIES: Record<string, PairStory> = {
  healthy: {
    maker: "billing-agent",
    makerModel: "claude-sonnet-4-5",
    checker: "billing-reviewer",
    perDay: 60,
    errs: 0.11,
    conduct: () => ({ model: "gpt-5", catches: 0.88, rejectsGood: 0.01 }),
    canaries: "careful",
    declared: FULLY_INDEPENDENT,
  },
  rubberStamp: {
    maker: "support-agent",
    makerModel: "claude-sonnet-4-5",
    checker: "reply-judge",
    perDay: 80,
    errs: 0.09,
    conduct: (daysAgo) =>
      daysAgo > 19
        ? { model: "gpt-5", catches: 0.85, rejectsGood: 0.01 }
        : { model: "gpt-5-nano", catches: 0.05, rejectsGood: 0 },
    canaries: "lazy",
    declared: { ...FULLY_INDEPENDENT, checks: "artifact" },
  },
  noisy: {
    maker: "returns-agent",
    makerModel: "gpt-5",
    checker: "tone-filter",
    perDay: 45,
    errs: 0.08,
    conduct: () => ({ model: "gemini-2.5-flash", catches: 0.16, rejectsGood: 0.2 }),
    canaries: "moody",
    declared: { ...FULLY_INDEPENDENT, checks: "summary", goal: "neutral" },
  },
  selfReview: {
    maker: "outreach-agent",
    makerModel: "claude-sonnet-4-5",
    checker: "outreach-critic",
    perDay: 30,
    errs: 0.16,
    conduct: () => ({ model: "claude-sonnet-4-5", catches: 0.5, rejectsGood: 0.01 }),
    declared: {
      sees: "conversation",
      checks: "artifact",
      configured_by: "maker",
      goal: "ship",
      on_error: "approve",
      rejection: "advisory",
    },
  },
  tooLittleData: {
    maker: "warranty-agent",
    makerModel: "gemini-2.5-pro",
    checker: "legal-check",
    perDay: 2,
    errs: 0.05,
    conduct: (daysAgo) => (daysAgo < 16 ? { model: "claude-opus-4-1", catches: 0.8, rejectsGood: 0 } : undefined),
    declared: { sees: "proposal" },
  },
  silent: {
    maker: "shipping-agent",
    makerModel: "gpt-5-mini",
    checker: "address-check",
    perDay: 35,
    errs: 0.1,
    conduct: (daysAgo) => (daysAgo > 15 ? { model: "gemini-2.5-pro", catches: 0.85, rejectsGood: 0.01 } : undefined),
    declared: FULLY_INDEPENDENT,
  },
};

/** Six months of verdicts and canaries, up to `now`. The same day always gives the same data. */
export function pairStories(today: Day, now: number) {
  const stories = Object.entries(STORIES).map(([seed, story]) => ({
    story,
    ...play(story, today, seededRandom(seed)),
  }));
  return stories.map(({ story: { maker, checker, declared, canaries: manner }, rows, canaries }) => ({
    source: `${checker}.jsonl`,
    pair: { maker, checker, claims: CLAIMS, ...declared, ...(manner && { canaries: standInCanaries(manner) }) },
    rows: rows.filter(({ at }) => Date.parse(at) <= now),
    canaries: canaries.filter(({ at }) => at <= now),
  }));
}

function play(story: PairStory, today: Day, random: Random) {
  const { maker, checker } = story;
  const rows = [];
  const canaries: DecidedCanary[] = [];
  let order = 10_000;
  for (let daysAgo = DEMO_DAYS - 1; daysAgo >= 0; daysAgo--) {
    const conduct = story.conduct(daysAgo);
    if (!conduct) continue;
    const midnight = Date.parse(addDays(today, -daysAgo));
    const times = (perDay: number) =>
      Array.from(
        { length: Math.round(perDay * (0.6 + 0.8 * random())) },
        () => midnight + Math.floor(random() * DAY_MS),
      ).sort();
    const judge = (badShare: number) =>
      review(++order, random() < badShare ? pick(DEFECTS, random) : undefined, conduct, random);

    for (const at of times(story.perDay)) {
      const { content, verdict, reason } = judge(story.errs);
      const answer = random() < 0.004 ? { verdict: "error", reason: "The judge timed out." } : { verdict, reason };
      const models = { maker_model: story.makerModel, checker_model: conduct.model };
      // Only recent work keeps its content, which is enough for spot checks and keeps the demo quick to load.
      const kept = daysAgo < 28 ? { content } : {};
      rows.push({
        at: new Date(at).toISOString(),
        proposal: `${maker.slice(0, 3)}-${order}`,
        maker,
        checker,
        ...answer,
        ...models,
        ...kept,
      });
    }
    for (const at of times(story.canaries ? CANARIES_PER_DAY : 0)) {
      const { content, defect, fault, verdict, reason } = judge(0.65);
      const truth = defect ? "bad" : "good";
      canaries.push({
        at,
        maker,
        checker,
        truth,
        category: defect ?? "decoy",
        content,
        defect: fault,
        outcome: verdict,
        reason,
      });
    }
  }
  return { rows, canaries };
}

function review(order: number, defect: Defect | undefined, conduct: Conduct, random: Random) {
  const { content, fault } = customerReply(order, defect, random);
  const objects = random() < (defect ? conduct.catches : conduct.rejectsGood);
  const noticed = fault && conduct.catches > conduct.rejectsGood ? fault : "The wording is too casual.";
  return objects
    ? { content, defect, fault, verdict: "reject" as const, reason: noticed }
    : { content, defect, fault, verdict: "approve" as const, reason: pick(APPROVALS, random) };
}
