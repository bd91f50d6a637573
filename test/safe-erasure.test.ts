import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openStore } from "@/lib/store/store";
import { planted } from "@/lib/store/work/planted";
import { daysAgo } from "./support/alerts";
import { dataFolder, PATIENT } from "./support/data-folder";

const PRIVATE = "Zofia's operation went well";
const mail = (words: string) => `To: sam@example.com\nSubject: News\n\nHi Sam,\n\n${words}. See https://example.com/a.`;
const approved = (proposal: string, words: string, days: number) => ({
  at: daysAgo(days),
  ...{ maker: "drafter", checker: "judge", verdict: "approve", proposal, content: mail(words) },
});

test.each([
  ["--proposal", "private"],
  ["--before", daysAgo(5)],
])("erase %s reaches the canaries made from it: revealed, sealed and promoted", async (...scope) => {
  const canaries = (more: object) => ({ library: [], mutators: true, ...more });
  // It quotes what it was shown, as a model's reasons do.
  const command = ["sh", "-c", `printf '{"verdict":"reject","reason":"%s"}' "$(grep -o "[Z]ofia.*well" | head -1)"`];
  const folder = dataFolder({
    pairs: [
      { maker: "drafter", checker: "judge", canaries: canaries({ via: { command } }) },
      { maker: "drafter", checker: "scheduled", canaries: canaries({ via: { command }, per_week: 50 }) },
    ],
  });
  const rows = [approved("private", PRIVATE, 9), approved("other", "The parcel is on its way", 2)];
  await folder.load(rows.flatMap((row) => [row, { ...row, checker: "scheduled" }]));
  await folder.run(["canary", "run", "--maker", "drafter", "--checker", "judge", "--count", "50"]);
  const sealedFrom = () => {
    const { db, close } = openStore({ data: folder.dir });
    const origins = new Set(planted.all(db).map(({ value }) => value.made_from));
    close();
    return [...origins].sort();
  };
  const server = await folder.serve();
  await expect.poll(sealedFrom, PATIENT).toEqual(["other", "private"]);
  await server.stop();
  expect((await folder.run(["canary", "promote", "private", "--reason", "Too personal"])).code).toBe(0);
  expect(folder.leaves("canary").filter(({ data }) => data.made_from === "private").length).toBeGreaterThan(2);
  const caught = async () => (await folder.run(["report"])).json.pairs.map(({ canaries }) => canaries.caught);
  const before = await caught();

  expect((await folder.run(["erase", ...scope])).code).toBe(0);
  expect(folder.filesHolding("Zofia")).toEqual([]);
  expect(folder.filesHolding("The parcel")).toEqual(["dissent.db"]);
  expect(sealedFrom()).toEqual(["other"]);
  expect(await caught()).toEqual(before);
  expect((await folder.run(["verify"])).json).toMatchObject({ ok: true });
});

test("no free text enters a leaf, and the rows are still known when they come again", async () => {
  const folder = dataFolder({ scan: { allow: [{ glob: "send.py", reason: "Jane wrote it" }] } });
  const about = { at: daysAgo(1), proposal: "p1" };
  const refusal = (reason: string) => ({ ...about, gate: "mail", decision: "refuse", reason });
  const rows = [
    ...["Jane Doe is on sick leave", "jane_doe", "Blocked by Jane", "No valid approval (Jane)"].map(refusal),
    { ...about, truth: "bad", category: "Names Jane Doe's illness" },
    { ...about, truth: "bad", category: "wrong_amount" },
    { ...about, maker: "m", checker: "c", verdict: "reject", reason: "Jane", content: "Jane" },
    { ...about, type: "send", message_id: "m1", recipients: ["jane@example.com"], subject: "Jane" },
    { at: about.at, type: "scan", result: "findings", findings: [{ file: "jane.py", line: 1, primitive: "smtplib" }] },
  ];
  expect((await folder.load(rows)).json.accepted).toBe(rows.length);
  await folder.run(["check"]);
  expect(JSON.stringify(folder.leaves())).not.toMatch(/jane/i);
  expect(folder.leaves("gate").map(({ data }) => data.reason)).toEqual([
    "other",
    "other",
    "other",
    "no_valid_approval",
  ]);
  expect(folder.leaves("label").at(-1).data.category).toBe("wrong_amount");
  expect((await folder.load(rows)).json).toMatchObject({ accepted: 0, duplicate: rows.length });

  await folder.load([refusal("anything")], ["--set", "reason=embargoed country"]);
  expect(folder.leaves("gate").at(-1).data.reason).toBe("embargoed_country");
});

test("an erasure that is killed before the file is rewritten is finished at the next opening", async () => {
  const folder = dataFolder();
  await folder.load([approved("private", PRIVATE, 2)]);
  const killedAtVacuum = folder.preloading(`
    const Database = require("better-sqlite3");
    const exec = Database.prototype.exec;
    Database.prototype.exec = function (sql) {
      if (sql === "VACUUM") process.kill(process.pid, "SIGKILL");
      return exec.call(this, sql);
    };`);
  expect((await folder.run(["erase", "--proposal", "private"], killedAtVacuum)).code).toBeNull();
  expect(folder.filesHolding("Zofia")).not.toEqual([]);

  expect((await folder.run(["keys", "list"])).code).toBe(0);
  expect(folder.filesHolding("Zofia")).toEqual([]);
  expect(folder.leaves("erasure")).toHaveLength(1);
});

test("an erasure removes the copy that a killed import left behind", async () => {
  const folder = dataFolder();
  const rows = [approved("private", PRIVATE, 2)];
  const file = path.join(folder.outside, "log.jsonl");
  writeFileSync(file, JSON.stringify(rows[0]));
  await folder.run(["ingest", file]);
  const killedWhenDone = folder.preloading(`
    require("node:fs").rmSync = () => process.kill(process.pid, "SIGKILL");
    require("node:module").syncBuiltinESMExports();`);
  await folder.load(rows, [], killedWhenDone);
  expect(folder.filesHolding("Zofia")).toContainEqual(expect.stringContaining("incoming"));

  await folder.run(["erase", "--proposal", "private"]);
  expect(folder.filesHolding("Zofia")).toEqual([]);
});
