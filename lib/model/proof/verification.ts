import { z } from "zod";

const problem = z.object({
  code: z.enum([
    "event_changed",
    "event_missing",
    "events_out_of_order",
    "event_added",
    "tail_cut",
    "text_changed",
    "text_removed",
    "bad_signature",
    "history_rewritten",
    "projection_differs",
    "canary_commitment",
    "file_changed",
    "figure_differs",
  ]),
  /** The first event that it touches, where that is known. */
  event: z.int().optional(),
  /** Where it is known only that one of these events is at fault. */
  range: z.object({ from: z.int(), to: z.int() }).optional(),
  message: z.string(),
});
export type Problem = z.infer<typeof problem>;

/** A leaf that was edited and hashed again. No event is named unless it is the only one that it can be. */
export function changedWithin(from: number, to: number, why: string): Problem {
  const code = "event_changed";
  return from === to
    ? { code, event: from, message: `Event ${from} was changed, hash and all: ${why}.` }
    : {
        code,
        range: { from, to },
        message: `At least one of events ${from} to ${to} was changed, hash and all: ${why}.`,
      };
}

/** A figure of a bundle that today's method works out otherwise. Either value is absent where that side has none. */
const uncheckedFigure = z.object({ figure: z.string(), at: z.string(), stated: z.unknown(), today: z.unknown() });
export type UncheckedFigure = z.infer<typeof uncheckedFigure>;

export const verificationSchema = z.object({
  ok: z.boolean(),
  events: z.int(),
  problems: z.array(problem),
  checked: z.array(z.string()),
  not_checked: z.array(z.string()),
  method_changed: z.array(uncheckedFigure).optional(),
});
export type Verification = z.infer<typeof verificationSchema>;

/** Collects what a verification found, what held, and what it could not look at. */
export class Results {
  private problems: Problem[] = [];
  private readonly checked: string[] = [];
  private readonly notChecked: string[] = [];

  /** Records a check: its problems, or else the claim that it has shown. Gives whether it held. */
  check(claim: string, problems: readonly Problem[]): boolean {
    if (problems.length === 0) this.checked.push(claim);
    this.problems.push(...problems.slice(0, 20));
    return problems.length === 0;
  }

  fail(problem: Problem): void {
    this.problems.push(problem);
  }

  /** Replaces the problems so far, where they say more together than apart. */
  restate(restated: (problems: Problem[]) => Problem[]): void {
    this.problems = restated(this.problems);
  }

  skip(what: string): void {
    this.notChecked.push(what);
  }

  done(events: number): Verification {
    const always = "Whether the sources told the truth, or logged everything.";
    const { problems, checked } = this;
    return { ok: problems.length === 0, events, problems, checked, not_checked: [...this.notChecked, always] };
  }
}
