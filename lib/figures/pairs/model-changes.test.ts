import { expect, test } from "vitest";
import { addDays } from "@/lib/base/days";
import { append } from "@/lib/store/ledger/append";
import { tempStore, writeConfig } from "@/test/support/store";
import { verdicts } from "@/test/support/verdicts";
import { modelChangeFinder } from "./model-changes";

const changesIn = (store) =>
  modelChangeFinder(store.db, store.config(), "2999-01-01")({ maker: "drafter", checker: "judge" });

function storeWith(models) {
  const store = tempStore();
  append(
    store.db,
    [...models].flatMap((model, n) => verdicts({ day: addDays("2026-06-01", n), approve: 1, checker_model: model })),
  );
  return store;
}

test("a switch and a switch back are both changes", () => {
  expect(changesIn(storeWith("aabbbbbbbbaa"))).toEqual([
    { day: "2026-06-03", role: "checker", from: "a", to: "b" },
    { day: "2026-06-11", role: "checker", from: "b", to: "a" },
  ]);
});

test("mixed traffic is one arrival, not a change a day", () => {
  expect(changesIn(storeWith("abababababab"))).toHaveLength(1);
});

test("a new version in the config is a change", () => {
  const store = tempStore("parties: { judge: { model: gpt-5, version: prompt-7 } }");
  writeConfig(store, "parties: { judge: { model: gpt-5, version: prompt-10 } }");
  expect(changesIn(store)).toMatchObject([{ role: "checker", from: "gpt-5 prompt-7", to: "gpt-5 prompt-10" }]);
});
