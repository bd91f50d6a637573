import { expect, test } from "vitest";
import { retiredWords } from "@/test/support/retired-words";
import { CATALOGUE } from "./alerts";
import { STATES } from "./states";

test("the catalogue uses no retired word", () => {
  const sentences = [
    ...Object.values(CATALOGUE).flatMap(({ title, means, next, button }) => [title, means, next, button]),
    ...Object.values(STATES).flatMap(({ title, means, next, cause, one, many }) => [
      title,
      means,
      next,
      cause,
      one,
      many,
    ]),
  ];
  expect(retiredWords(sentences.join("\n"))).toEqual([]);
  expect(retiredWords("It disagreed on 2 decoys.\nIts disagreement fell.")).toEqual(["It disagreed on 2 decoys."]);
});
