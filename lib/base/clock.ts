import { isDeepStrictEqual } from "node:util";
import { type Day, dayOf } from "./days";

/**
 * One instant, which answers questions about itself and remembers them. Whatever was worked out from the answers holds at
 * any other instant, earlier or later, that would answer them all the same. So nobody has to say when a result expires.
 */
export class Clock {
  private readonly asked: { question: (now: number) => unknown; answer: unknown }[] = [];

  constructor(private readonly now: number) {}

  static at(time: number | Clock): Clock {
    return typeof time === "number" ? new Clock(time) : time;
  }

  /** The question may be asked again later, so it must change nothing, and nothing that it captures may change. */
  ask<Answer>(question: (now: number) => Answer): Answer {
    const answer = question(this.now);
    this.asked.push({ question, answer });
    return answer;
  }

  today(zone: string): Day {
    return this.ask((now) => dayOf(now, zone));
  }

  /** Whether more than `length` has passed since an instant, counting no further than `end`. */
  hasPassed(length: number, since: number, end = Number.POSITIVE_INFINITY): boolean {
    return this.ask((now) => Math.min(now, end) - since > length);
  }

  get questions(): number {
    return this.asked.length;
  }

  answersTheSameAt(now: number): boolean {
    return this.asked.every(({ question, answer }) => isDeepStrictEqual(question(now), answer));
  }
}
