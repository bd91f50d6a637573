import { describe, expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { countEvents } from "@/lib/figures/evidence/pages";
import { select } from "@/lib/figures/evidence/selection";
import { textOf } from "@/lib/figures/wording/prose";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { append } from "@/lib/store/ledger/append";
import { tempStore, writeConfig } from "@/test/support/store";
import { approvingAll, CLAIMS, verdicts } from "@/test/support/verdicts";
import { answerItem, answerRequest, signOff } from "./actions";
import { buildReview } from "./review";

const WEEK = "2026-W24";
const MONDAY = "2026-06-08";
const SUNDAY = "2026-06-14";
const NOW = Date.parse("2026-06-15T09:00:00Z");

const reviewOf = (store, week = WEEK, now = NOW) => buildReview(store.db, store.config(), week, now);
const titlesOf = (store, week = WEEK) => reviewOf(store, week).items.map(({ title }) => title);
const stamp = (maker, data) => approvingAll(SUNDAY, { maker, ...data }).flatMap(verdicts);

function answer(store, request, week = WEEK, now = NOW) {
  const item = reviewOf(store, week, now).items[0].id;
  answerItem(store, answerRequest.parse({ week, item, ...request }), "owner", now);
}

describe("items", () => {
  test("come worst first, with the numbers, a cause and a step", () => {
    const store = tempStore(`${CLAIMS}pairs: [{ maker: idle, checker: judge }]`);
    append(store.db, [
      ...verdicts({ maker: "dipping", checker: "other", day: SUNDAY, approve: 100 }),
      ...verdicts({ maker: "healthy", day: SUNDAY, approve: 90, reject: 10 }),
      ...verdicts({ maker: "crashing", day: SUNDAY, approve: 2, error: 40 }),
      ...verdicts({ maker: "thin", day: SUNDAY, approve: 5 }),
      ...stamp("stamped"),
    ]);
    expect(titlesOf(store)).toEqual([
      "stamped → judge has breached its floor",
      "crashing → judge often fails to answer",
      "idle → judge is silent",
      "dipping → other is under its floor",
    ]);
    expect(textOf(reviewOf(store).items[0].summary)).toBe(
      "From 9 Jun 2026 to 14 Jun 2026 it rejected 0 of 600 proposals (0%), against a floor of 4%. The fall began about 9 Jun 2026, and the alarm opened on 14 Jun 2026.",
    );
    expect(reviewOf(store).items[0]).toMatchObject({
      urgency: "critical",
      cause: "Either the checker has stopped looking, or the maker errs less than you claim.",
      action: { label: "Run canaries" },
    });
  });

  test("a slight dip asks nothing, and a plain one gives its p-value", () => {
    const store = tempStore(CLAIMS);
    append(store.db, [
      ...verdicts({ maker: "slight", day: SUNDAY, approve: 97, reject: 3 }),
      ...verdicts({ maker: "plain", checker: "other", day: SUNDAY, approve: 100 }),
    ]);
    expect(titlesOf(store)).toEqual(["plain → other is under its floor"]);
    // The chance of no disagreement in 100, with p = 0.04, is 0.0169.
    expect(textOf(reviewOf(store).items[0].summary)).toContain("the chance of so few is 1.7%");
  });

  test("a pair that reviews itself is raised once, and is not among those that clear their floor", () => {
    const store = tempStore(CLAIMS);
    append(
      store.db,
      ["judge", "drafter"].flatMap((maker) => verdicts({ maker, day: SUNDAY, approve: 90, reject: 10 })),
    );
    expect(titlesOf(store)).toEqual(["judge → judge is not independent"]);
    expect(reviewOf(store).rest.untested.map(({ maker }) => maker)).toEqual(["drafter"]);
  });

  test.each(["checker", "maker"])("name a change of the %s's model just before a fall", (role) => {
    const store = tempStore(CLAIMS);
    append(store.db, [
      ...verdicts({ day: "2026-06-01", approve: 90, reject: 10, [`${role}_model`]: "large" }),
      ...stamp("drafter", { [`${role}_model`]: "small" }),
    ]);
    expect(textOf(reviewOf(store).items[0].summary)).toContain(
      `On 9 Jun 2026 the ${role}'s model changed from large to small.`,
    );
  });

  test("data that has stopped arriving is an item, in the latest week alone", () => {
    const store = tempStore(CLAIMS);
    append(
      store.db,
      ["2026-06-01", MONDAY].flatMap((day) => verdicts({ day, approve: 90, reject: 10 })),
    );
    const titlesIn = (week) => reviewOf(store, week, NOW + 18 * DAY_MS).items.map(({ title }) => title);
    expect(titlesIn(undefined)).toEqual(titlesIn(WEEK));
    expect(titlesIn(WEEK)).toEqual(["No data has arrived for 25 days"]);
    expect(titlesIn("2026-W23")).toEqual([]);
  });

  test("900 unclaimed pairs are one item", () => {
    const store = tempStore();
    append(
      store.db,
      Array.from({ length: 900 }, (_, n) => verdicts({ maker: `m${n}`, day: SUNDAY, approve: 1 })).flat(),
    );
    expect(titlesOf(store)).toEqual(["900 pairs have no floor set"]);
    expect(reviewOf(store).items[0].entries).toHaveLength(900);
  });

  test("each count in a sentence opens exactly that many events", () => {
    const store = tempStore(CLAIMS);
    append(store.db, [
      ...verdicts({ day: SUNDAY, approve: 7, reject: 1, error: 20 }),
      ...verdicts({ day: "2026-05-04", approve: 9, reject: 2 }),
    ]);
    const links = reviewOf(store).items[0].summary.filter((part) => part.href);
    const opened = links.map(({ href }) => {
      const filter = Object.fromEntries(new URLSearchParams(href.split("?")[1]));
      return String(countEvents(store.db, select(store.db, store.config(), filter, NOW), 1000));
    });
    expect(links.map(({ text }) => text)).toEqual(["20", "3", "19"]);
    expect(opened).toEqual(links.map(({ text }) => text));
  });

  test("a checker is raised where only its makers together show a breach", () => {
    const store = tempStore(CLAIMS);
    append(
      store.db,
      Array.from({ length: 30 }, (_, n) =>
        approvingAll(SUNDAY, { maker: `m${n}` }).flatMap((batch) => verdicts({ ...batch, approve: 4 })),
      ).flat(),
    );
    expect(titlesOf(store)).toEqual(["judge has breached its floor, over its 30 makers together"]);
  });

  test("a pair that stopped is silent for eight weeks, and then dormant unless it is configured", () => {
    const store = tempStore(`${CLAIMS}pairs: [{ maker: listed, checker: judge }]`);
    append(store.db, [
      ...verdicts({ maker: "recent", day: "2026-05-20", approve: 9, reject: 1 }),
      ...verdicts({ maker: "old", day: "2026-01-05", approve: 9, reject: 1 }),
      ...verdicts({ maker: "listed", day: "2026-01-05", approve: 9, reject: 1 }),
    ]);
    expect(reviewOf(store).items).toMatchObject([
      {
        entries: ["No data has arrived for 26 days", "listed → judge is silent", "recent → judge is silent"].map(
          (title) => ({ title }),
        ),
      },
    ]);
  });
});

describe("one cause is one item", () => {
  const healthy = (data) => verdicts({ day: SUNDAY, approve: 90, reject: 10, ...data });

  test("a checker that fails several makers, however far each has fallen", () => {
    const store = tempStore(CLAIMS);
    append(store.db, [...stamp("a"), ...stamp("b"), ...verdicts({ maker: "c", day: SUNDAY, approve: 100 })]);
    const { items } = reviewOf(store);
    expect(items).toMatchObject([{ title: "judge has breached its floor, for 2 makers", entries: { length: 3 } }]);
    expect(textOf(items[0].gist)).toBe(
      "The worst is a → judge. It rejected 0 of 600 proposals (0%), against a floor of 4%.",
    );
  });

  test("a maker that has stopped, whose checkers all fall silent", () => {
    const store = tempStore(CLAIMS);
    append(store.db, [
      ...["x", "y"].flatMap((checker) => healthy({ maker: "gone", checker, day: "2026-06-01" })),
      ...healthy(),
    ]);
    expect(titlesOf(store)).toEqual(["2 checkers are silent"]);
  });

  test("a panel and the member that fails it", () => {
    const store = tempStore(`${CLAIMS}panels: { board: { seats: [judge, other], needs: 2 } }`);
    const votes = Array.from({ length: 100 }, (_, n) => [
      ...verdicts({ day: SUNDAY, proposal: `p${n}`, approve: 1 }),
      ...verdicts({ day: SUNDAY, proposal: `p${n}`, checker: "other", [n < 10 ? "reject" : "approve"]: 1 }),
    ]);
    append(store.db, votes.flat());
    expect(reviewOf(store).items).toMatchObject([
      { title: "drafter → judge is under its floor", entries: { length: 2 } },
    ]);
  });

  test("but not two checkers that fail in the same way", () => {
    const store = tempStore(CLAIMS);
    append(store.db, [...stamp("a"), ...stamp("a", { checker: "other" })]);
    expect(titlesOf(store)).toHaveLength(2);
  });
});

describe("answers", () => {
  const NEXT_MONTH = NOW + 30 * DAY_MS;
  const stateIn = (store, week) => reviewOf(store, week, NEXT_MONTH).items[0].state;

  test("an acknowledgement lasts for its week, and its note for longer", () => {
    const store = tempStore(CLAIMS);
    append(store.db, stamp("a"));
    answer(store, { outcome: "acknowledged", note: "Asked the vendor" });
    expect([stateIn(store, WEEK), stateIn(store, "2026-W25")]).toEqual(["acknowledged", "open"]);
    expect(reviewOf(store, "2026-W25").items[0].notes).toMatchObject([{ by: "owner", text: "Asked the vendor" }]);
  });

  test("every note stays", () => {
    const store = tempStore(CLAIMS);
    append(store.db, stamp("a"));
    const notes = ["one", "two", "three", "four", "five"];
    for (const note of notes) answer(store, { outcome: "noted", note });
    expect(reviewOf(store).items[0].notes.map(({ text }) => text)).toEqual(notes);
  });

  test("a snooze lasts for its weeks, or until it is reopened", () => {
    const store = tempStore(CLAIMS);
    append(store.db, stamp("a"));
    answer(store, { outcome: "snoozed", weeks: 2 });
    expect([WEEK, "2026-W26", "2026-W27"].map((week) => stateIn(store, week))).toEqual(["snoozed", "snoozed", "open"]);
    answer(store, { outcome: "reopened" }, "2026-W25");
    expect([WEEK, "2026-W25", "2026-W26"].map((week) => stateIn(store, week))).toEqual(["snoozed", "open", "open"]);
  });

  test("an answer from a page that is out of date does not replace a snooze", () => {
    const store = tempStore(CLAIMS);
    append(store.db, stamp("a"));
    answer(store, { outcome: "snoozed", was: "open" });
    expect(() => answer(store, { outcome: "acknowledged", was: "open" })).toThrow("This item is now snoozed");
    answer(store, { outcome: "noted", note: "A note replaces nothing", was: "open" });
    expect(stateIn(store, "2026-W26")).toBe("snoozed");
  });

  test("answering an old week late leaves a newer week's answer standing", () => {
    const store = tempStore(CLAIMS);
    append(store.db, stamp("a"));
    answer(store, { outcome: "acknowledged" }, "2026-W25");
    answer(store, { outcome: "acknowledged" }, WEEK, NOW + 1);
    expect([WEEK, "2026-W25"].map((week) => stateIn(store, week))).toEqual(["acknowledged", "acknowledged"]);
  });

  test("a snooze does not hide a problem that got worse", () => {
    const store = tempStore(CLAIMS);
    append(store.db, verdicts({ day: SUNDAY, approve: 100 }));
    answer(store, { outcome: "snoozed" });
    append(store.db, stamp("drafter"));
    expect(reviewOf(store).items[0]).toMatchObject({ urgency: "critical", state: "open" });
  });

  test("a snooze does not hide a second way in which a pair is not independent", () => {
    const store = tempStore(CLAIMS);
    const own = { maker: "judge", day: SUNDAY, approve: 90, reject: 10 };
    append(store.db, verdicts(own));
    answer(store, { outcome: "snoozed" });
    append(store.db, verdicts({ ...own, maker_context: "one", checker_context: "one" }));
    expect(reviewOf(store).items).toMatchObject([{ state: "open" }]);
  });

  test("a pair that joins an answered group reopens it, and an answer to the old group is refused", () => {
    const store = tempStore(CLAIMS);
    append(
      store.db,
      ["a", "b", "c", "d"].flatMap((maker) => stamp(maker)),
    );
    const [{ id }] = reviewOf(store).items;
    answer(store, { outcome: "acknowledged" });
    append(store.db, stamp("e"));
    expect(reviewOf(store).items).toMatchObject([{ state: "open", unanswered: 1 }]);
    expect(() => answer(store, { outcome: "acknowledged", item: id })).toThrow(/Reload/);
  });
});

describe("sign-off", () => {
  const sign = (store) => signOff(store, { week: WEEK, version: reviewOf(store).version }, "owner", NOW);

  test("keeps the figures and config, and late data shows as a difference", async () => {
    const store = tempStore(CLAIMS);
    append(store.db, verdicts({ day: MONDAY, approve: 90, reject: 10 }));
    await sign(store);
    expect(reviewOf(store).differences).toEqual([]);

    append(store.db, verdicts({ day: "2026-06-10", approve: 50 }));
    const { signOffs, differences } = reviewOf(store);
    expect(signOffs[0].data.figures.pairs[0].verdicts).toEqual({ decided: 100, disagreed: 10, undecided: 0 });
    expect(signOffs[0].data.config.settings).toEqual({ defaults: { claims: { error_rate: 0.05, catch_rate: 0.8 } } });
    expect(differences).toEqual([
      { subject: "drafter → judge", figure: "Rejected", signed: "10 of 100", now: "10 of 150" },
    ]);

    await sign(store);
    expect(reviewOf(store)).toMatchObject({ differences: [], signOffs: { length: 2 } });
  });

  test("claims lowered afterwards show as a difference, however slightly", async () => {
    const store = tempStore(CLAIMS);
    append(store.db, verdicts({ day: MONDAY, approve: 90, reject: 10 }));
    await sign(store);
    writeConfig(store, CLAIMS.replace("0.8", "0.799"));
    expect(reviewOf(store).differences.map(({ figure }) => figure)).toEqual(["Floor lowered", "Claims"]);
  });

  test("is refused when a new problem arrived after the page was drawn", async () => {
    const store = tempStore(CLAIMS);
    append(store.db, verdicts({ day: MONDAY, approve: 90, reject: 10 }));
    const { version } = reviewOf(store);
    append(store.db, stamp("late"));
    await expect(signOff(store, { week: WEEK, version }, "owner", NOW)).rejects.toThrow(/Reload/);
  });

  test("of a finished week is refused when its figures moved after the page was drawn", async () => {
    const store = tempStore(CLAIMS);
    append(store.db, verdicts({ day: SUNDAY, approve: 900, reject: 165 }));
    const { version } = reviewOf(store);
    append(store.db, verdicts({ day: SUNDAY, approve: 270, reject: 30 }));
    await expect(signOff(store, { week: WEEK, version }, "owner", NOW)).rejects.toThrow(/Reload/);
  });

  test("of a week in progress signs the figures that the owner saw", async () => {
    const store = tempStore(CLAIMS);
    const evening = Date.parse(`${SUNDAY}T18:00:00Z`);
    append(store.db, verdicts({ day: SUNDAY, approve: 900, reject: 165 }));
    const { version } = reviewOf(store, WEEK, evening);
    append(store.db, verdicts({ day: SUNDAY, approve: 270, reject: 30 }));
    await signOff(store, { week: WEEK, version }, "owner", evening);
    expect(reviewOf(store).differences).toMatchObject([{ signed: "165 of 1,065", now: "195 of 1,365" }]);
  });

  test("unsigned weeks and days with no data are shown", async () => {
    const store = tempStore(CLAIMS);
    append(
      store.db,
      ["2026-05-25", MONDAY, "2026-06-10"].flatMap((day) => verdicts({ day, approve: 9, reject: 1 })),
    );
    await sign(store);
    const { weeks, days } = reviewOf(store);
    expect(weeks.map(({ state }) => state)).toEqual(["unsigned", "no_data", "signed", "no_data"]);
    expect(days.map(({ state }) => state)).toEqual(["data", "none", "data", "none", "none", "none", "none"]);
  });
});

describe("weeks", () => {
  test("the default is the latest with data, in the configured zone", () => {
    const store = tempStore(`${CLAIMS}timezone: Pacific/Kiritimati`);
    append(store.db, verdicts({ day: "2026-03-01", approve: 1 }));
    expect(buildReview(store.db, store.config(), undefined, NOW)).toMatchObject({ week: "2026-W10", changes: null });
  });

  test("one that has not begun is refused", () => {
    expect(() => reviewOf(tempStore(), "2026-W30")).toThrow("The week 2026-W30 has not begun.");
  });

  test("a bad pair that falls silent is not called better", () => {
    const store = tempStore(CLAIMS);
    append(store.db, [
      ...["gone", "mended"].flatMap((maker) => verdicts({ maker, day: "2026-06-01", approve: 100 })),
      ...verdicts({ maker: "broken", day: "2026-06-01", approve: 90, reject: 10 }),
      ...verdicts({ maker: "mended", day: MONDAY, approve: 90, reject: 10 }),
      ...stamp("broken"),
      ...stamp("broken"),
      ...stamp("broken"),
    ]);
    expect(reviewOf(store).changes.filter(({ what }) => what.startsWith("From"))).toEqual([
      { direction: "worse", what: "From “Untested” to “Floor breached”", subjects: ["broken → judge"] },
      { direction: "worse", what: "From “Under floor” to “Silent”", subjects: ["gone → judge"] },
      { direction: "better", what: "From “Under floor” to “Untested”", subjects: ["mended → judge"] },
    ]);
  });
});

test("refused rows are counted, since they may be the missing rejections", async () => {
  const store = tempStore(CLAIMS);
  const row = { at: MONDAY, maker: "drafter", checker: "judge" };
  await ingestRows(
    store,
    [
      { ...row, verdict: "approve" },
      { ...row, verdict: "hmm" },
    ],
    {},
  );
  expect(reviewOf(store)).toMatchObject({ refusedRows: 1, loading: false });
});
