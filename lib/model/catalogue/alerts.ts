import { sentenceCase } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import type { FindingKind } from "./findings";
import { FINDINGS } from "./findings";
import type { ProblemKind } from "./problem";
import type { State } from "./states";
import { STATES, severityOf } from "./states";

const state = { nature: "state", alerts: true } as const;

function ofState(name: State): ProblemKind {
  const { title, means, next } = STATES[name];
  return { ...state, title, severity: severityOf(name) ?? "warning", page: "/pair", means, next };
}

/** The alerts that are not a finding's. The key is the alert's public `kind`. */
const ROWS = {
  floor_breach: {
    ...state,
    title: STATES.breach.title,
    severity: "critical",
    page: "/pair",
    means: "One pair's or panel's floor alarm is open",
    next: STATES.breach.next,
  },
  checker_breach: {
    ...state,
    title: "Floor breached for several makers",
    severity: "critical",
    page: "/pairs",
    means: "A checker's floor alarm is open for several makers, or for all of them together",
    next: STATES.breach.next,
  },
  dropped: ofState("dropped"),
  mostly_undecided: { ...ofState("undecided"), page: "/pairs" },
  rejects_everything: ofState("rejects_everything"),
  catch_alarm: {
    ...ofState("overclaimed"),
    title: "Too many canaries missed",
    means: "A checker misses too many known-bad canaries",
  },
  indiscriminate: ofState("indiscriminate"),
  overclaimed: { ...ofState("overclaimed"), means: "The whole interval of a measured catch rate is under the claim" },
  not_independent: ofState("not_independent"),
  below_floor: {
    ...ofState("below"),
    means: "With `alerts.on_below`, the last 7 days are under the floor",
  },
  pair_silent: { ...ofState("silent"), title: "Pair silent", means: "A pair that the config lists is silent" },
  panel_silent: {
    ...state,
    title: "Panel silent",
    severity: "warning",
    page: "/pairs",
    means: "A declared panel has had no vote for `silent_after`",
    next: "Check that its members still run, and that their log still arrives.",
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
  import_interrupted: {
    ...state,
    title: "Import interrupted",
    severity: "serious",
    page: "/sources",
    means: "An import stopped before the end of its file, and the file has not been loaded since",
    next: "Load the same file again with the same mapping, which adds only the missing rows, or retract the import.",
  },
  source_unreadable: {
    ...state,
    title: "Source unreadable",
    severity: "serious",
    page: "/sources",
    means: "A followed source matches no file, or a file of it cannot be read",
    next: "See why on the Sources page.",
  },
  judge_unrecorded: {
    ...state,
    title: "Judge's calls not recorded",
    severity: "serious",
    page: "/sources",
    means: "A call to a judge behind Dissent was relayed in the last day, but not recorded in full",
    next: "Mend the cause that the alert names; the callers did get their answers.",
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
    next: "Mend the file; until then the last good config stays in force, and the gate refuses every send.",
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
