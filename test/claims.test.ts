import { writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { dissent, removeDir, tempDir } from "./support/cli";

const dir = tempDir();
const TODAY = () => new Date().toISOString().slice(0, 10);

beforeAll(async () => {
  const at = new Date(Date.now() - 86_400_000);
  const rows = ["judge", "other"].flatMap((checker) =>
    Array.from({ length: 200 }, (_, n) => ({
      at,
      proposal: `p${n}`,
      maker: "m",
      checker,
      verdict: n < 45 ? "reject" : "approve",
      truth: n < 50 ? "bad" : "good",
      input: `Question ${n}`,
      content: `Answer\n${n}`,
      reason: `Reason ${n}`,
      note: `Fault ${n}`,
    })),
  );
  await dissent(dir, ["ingest", "-"], { input: rows.map((row) => JSON.stringify(row)).join("\n") });
});
afterAll(() => removeDir(dir));

test("compare --checker gives its misses, and claims that the config takes as they are", async () => {
  const { json } = await dissent(dir, ["compare", "--checker", "judge"]);
  expect(json.suggested_claims).toMatchObject([{ claims: { from: TODAY(), error_rate: 0.19, catch_rate: 0.78 } }]);
  expect(json.misses).toMatchObject([{ maker: "m", checker: "judge", count: 5 }]);

  const { stdout } = await dissent(dir, ["compare", "--checker", "judge"], { json: false });
  expect(stdout).not.toMatch(/^\d\S* +other |PANEL|%-/m);
  expect(stdout).toContain(
    "Input: Question 49\n    Work: Answer 49\n    The checker said: Reason 49\n    Note: Fault 49",
  );
  const [claims] = /claims: \{.*\}/.exec(stdout);
  writeFileSync(path.join(dir, "dissent.yaml"), `pairs:\n  - maker: m\n    checker: judge\n    ${claims}\n`);
  const { pairs } = (await dissent(dir, ["report"])).json;
  expect(pairs.find(({ checker }) => checker === "judge").state).toBe("untested");

  expect((await dissent(dir, ["compare", "--checker", "jugde"])).json.error).toContain("There are: judge, other.");
});

test("a key's limits may be listed with commas", async () => {
  const create = (name, ...limits) => dissent(dir, ["keys", "create", "--role", "writer", "--name", name, ...limits]);
  const { json } = await create("ci", "--checker", "a, b", "c", "--source", "x,y,");
  expect(json).toMatchObject({ checkers: ["a", "b", "c"], sources: ["x", "y"] });
  expect((await create("none", "--checker", ",")).code).toBe(2);
});
