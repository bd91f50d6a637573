import { note } from "@/lib/store/notes";

export type ProblemCode =
  | "event_changed"
  | "event_missing"
  | "events_out_of_order"
  | "event_added"
  | "tail_cut"
  | "text_changed"
  | "text_removed"
  | "bad_signature"
  | "history_rewritten"
  | "projection_differs"
  | "canary_commitment"
  | "file_changed"
  | "figure_differs";

export interface Problem {
  code: ProblemCode;
  /** The first event that it touches, where that is known. */
  event?: number;
  message: string;
}

export interface Verification {
  ok: boolean;
  events: number;
  problems: Problem[];
  checked: string[];
  not_checked: string[];
}

export const lastVerificationNote = note<Verification & { at: number }>("last-verification");

/** Collects what a verification found, what held, and what it could not look at. */
export class Results {
  private readonly problems: Problem[] = [];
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

  skip(what: string): void {
    this.notChecked.push(what);
  }

  done(events: number): Verification {
    const always = "Whether the sources told the truth, or logged everything.";
    const { problems, checked } = this;
    return { ok: problems.length === 0, events, problems, checked, not_checked: [...this.notChecked, always] };
  }
}
