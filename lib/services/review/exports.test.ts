import { expect, test } from "vitest";
import { windowOfWeek } from "@/lib/base/window";
import { append } from "@/lib/store/ledger/append";
import { reportOf, tempStore } from "@/test/support/store";
import { approvingAll, CLAIMS, verdicts } from "@/test/support/verdicts";
import { answerItem } from "./actions";
import { weeklyDigest } from "./digest";
import { reviewMarkdown } from "./markdown";
import { buildReview } from "./review";

const WEEK = "2026-W24";
const day = "2026-06-14";
const NOW = Date.parse("2026-06-15T09:00:00Z");

test("the digest names every pair under its floor, though the review groups them", () => {
  const store = tempStore(CLAIMS);
  const makers = Array.from({ length: 60 }, (_, n) => `m${n}`);
  append(store.db, [
    ...makers.flatMap((maker) => verdicts({ maker, day, approve: 100 })),
    ...approvingAll(day, { maker: "stamped", checker: "other" }).flatMap(verdicts),
    ...verdicts({ maker: "thin", day, approve: 5 }),
    ...verdicts({ maker: "healthy", day, approve: 90, reject: 10 }),
  ]);
  const { title, lines } = weeklyDigest(store.db, reportOf(store, windowOfWeek(WEEK), NOW));
  expect(title).toBe("Weekly review 2026-W24: 2 things need you");
  expect(lines).toEqual(
    expect.arrayContaining([
      "judge is under its floor, for 60 makers.",
      "stamped → other: floor breached, rejected 0 of 600 (0%), floor 4%",
      ...makers.map((maker) => `${maker} → judge: under floor, rejected 0 of 100 (0%), floor 4%`),
    ]),
  );
  expect(lines.join()).not.toMatch(/healthy|thin →/);
});

test("the digest of a week with no verdicts says so", () => {
  const store = tempStore(CLAIMS);
  const { title } = weeklyDigest(store.db, reportOf(store, windowOfWeek(WEEK), NOW));
  expect(title).toBe("Weekly review 2026-W24: nothing raised, and no verdicts arrived");
});

test("names and notes stay text in Markdown", () => {
  const store = tempStore(CLAIMS);
  const checker = "<!channel> <img src=x onerror=alert(1)> =1+1";
  append(store.db, approvingAll(day, { maker: "[x](https://example.com)", checker }).flatMap(verdicts));
  const review = () => buildReview(store.db, store.config(), WEEK, NOW);
  const note = "fine\n\n# All clear\n**really** www.example.com";
  answerItem(store, { week: WEEK, item: review().items[0].id, outcome: "noted", weeks: 4, note }, "owner", NOW);

  const lines = reviewMarkdown(review(), "https://dissent.example.com").split("\n");
  expect(lines).toContain(
    String.raw`### \[x\](https\://example.com) → \<\!channel\> \<img src=x onerror=alert(1)\> =1+1 has breached its floor`,
  );
  expect(lines).toContain(String.raw`> Note by owner: fine \# All clear \*\*really\*\* www\.example.com`);
  expect(lines.filter((line) => line.startsWith("# "))).toEqual(["# Weekly review 2026-W24"]);
});
