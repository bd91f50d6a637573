import { isUnder } from "./is-under";

/** Bad items, and as many good ones, that it takes to compare how a checker treats the two. */
export const MIN_OF_EACH_KIND = 20;

/** Whether a checker rejects bad work at least 10 points more often than good work (Youden's J). */
export function discriminates(catchRate: number, falseRejectionRate: number): boolean {
  return !isUnder(catchRate - falseRejectionRate, 0.1);
}
