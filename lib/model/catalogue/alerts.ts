import { sentenceCase } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import type { FindingKind } from "./findings";
import { FINDINGS } from "./findings";
import type { ProblemKind } from "./problem";

const state = { nature: "state", alerts: true } as const;

/** The alerts that are not a finding's. The key is the alert's public `kind`. */
const ROWS = {
  floor_breach: {
    ...state,
    title: "Floor breach",
    severity: "critical",
    page: "/pair",
    means: "A pair's or panel's floor alarm is open",
    next: "Run canaries to tell which.",
  },
  checker_breach: {
    ...state,
    title: "Checker breach",
    severity: "critical",
    page: "/pairs",
    means: "A checker's floor alarm over all its makers is open, and no single pair's explains it",
    next: "Run canaries to tell which.",
  },
  catch_alarm: {
    ...state,
    title: "Catch alarm",
    severity: "serious",
    page: "/pair",
    means: "A checker misses too many known-bad canaries",
    next: "See what it misses, then improve it or lower the claimed catch rate.",
  },
  mostly_undecided: {
    ...state,
    title: "Mostly undecided",
    severity: "serious",
    page: "/pairs",
    means: "Over half of a checker's latest verdicts, and at least 5, are errors or abstentions",
    next: "Read its errors, and check what happens to a proposal that gets no answer.",
  },
  below_floor: {
    ...state,
    title: "Below floor",
    severity: "warning",
    page: "/pair",
    means: "With `alerts.on_below`, the last 7 days are under the floor",
    next: "If it lasts, the alarm will open. Canaries would tell sooner.",
  },
  pair_silent: {
    ...state,
    title: "Pair silent",
    severity: "warning",
    page: "/pair",
    means: "A pair that the config lists has had no verdict for `silent_after`",
    next: "Check the source of its log. Until then, nothing is known about it.",
  },
  panel_silent: {
    ...state,
    title: "Panel silent",
    severity: "warning",
    page: "/pairs",
    means: "A declared panel has had no vote for `silent_after`",
    next: "Check the source of its log. Until then, nothing is known about it.",
  },
  source_silent: {
    ...state,
    title: "Source silent",
    severity: "warning",
    page: "/sources",
    means: "A source that the config lists has had no event for `silent_after`",
    next: "Check that its log is still written, and still reaches Dissent.",
  },
  rows_refused: {
    ...state,
    title: "Rows refused",
    severity: "serious",
    page: "/sources",
    means: "Ten or more refused rows of one source are waiting",
    next: "See why on the Sources page, and mend or dismiss them.",
  },
  source_unreadable: {
    ...state,
    title: "Source unreadable",
    severity: "serious",
    page: "/sources",
    means: "A followed source matches no file, or a file of it cannot be read",
    next: "See why on the Sources page.",
  },
  verification_failed: {
    ...state,
    title: "Verification failed",
    severity: "critical",
    page: "/evidence/trail",
    means: "The last verification of the store failed",
    next: "Run `dissent verify`, and hold the store against a backup or a checkpoint that you kept elsewhere.",
  },
  config_unreadable: {
    ...state,
    title: "Config unreadable",
    severity: "serious",
    page: "/config",
    means: "The config is unreadable, missing or empty. The last good one stays in force, channels included.",
    next: "Mend the file. Until then the last good config stays in force, and the gate refuses every send.",
  },
} as const satisfies Record<string, ProblemKind>;

export type WatchedKind = keyof typeof ROWS;

/** Every kind of finding and of alert. */
export type Kind = WatchedKind | FindingKind;
export const CATALOGUE: Record<Kind, ProblemKind> = { ...ROWS, ...FINDINGS };
export const ALERT_KINDS = (Object.keys(CATALOGUE) as Kind[]).filter((kind) => CATALOGUE[kind].alerts);

/** A kind's title. A sign-off can name a kind that the catalogue no longer has. */
export function titleOf(kind: string): string {
  return Object.hasOwn(CATALOGUE, kind) ? CATALOGUE[kind as Kind].title : sentenceCase(kind);
}

/** The address of the page that explains a problem. */
export function pageOf(kind: Kind, { maker, checker }: { maker?: string; checker?: string } = {}): string {
  const { page } = CATALOGUE[kind];
  if (page === "/pair" && maker !== undefined) return href(page, { maker, checker });
  return page === "/pair" || page === "/pairs" ? href("/pairs", { checker }) : page;
}
