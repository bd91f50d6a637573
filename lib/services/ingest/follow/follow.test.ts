import {
  appendFileSync,
  copyFileSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { auditRewrites } from "@/lib/figures/findings/rewritten-logs";
import { reportContext } from "@/lib/figures/report/report";
import { ingestInProgress } from "@/lib/store/imports/imports";
import { sourceSummaries } from "@/lib/store/imports/sources";
import { ingested, jsonLines, load } from "@/test/support/ingest";
import { tempStore, writeConfig } from "@/test/support/store";
import { remapSource } from "../remap";
import { followSources } from "./job";

const row = (second: number, verdict = "approve") =>
  jsonLines([{ at: 1.75e9 + second, maker: "m", checker: "c", verdict }]);
const rows = (...seconds: number[]) => seconds.map((second) => row(second)).join("");

function following(glob = "app.log") {
  const store = tempStore(`sources: { app: { follow: "${glob}" } }`);
  return {
    store,
    log: path.join(store.dir, "app.log"),
    async pass(later = 0) {
      await followSources(store, Date.now() + later);
      return ingested(store)
        .map(({ at }) => at / 1000 - 1.75e9)
        .sort((a, b) => a - b);
    },
    findings: () =>
      auditRewrites(reportContext(store.db, store.config(), { from: "2020-01-01", to: "2099-01-01" }, Date.now()))
        .findings,
    summary: () => sourceSummaries(store.db, store.config())[0],
  };
}

test("a half-written line waits for its end, and lines keep their numbers", async () => {
  const { log, pass, store, summary } = following();
  await pass();
  expect(summary()?.problems).toEqual([expect.stringContaining("No file matches")]);
  writeFileSync(log, rows(1) + row(1).slice(0, 20));
  expect(await pass()).toEqual([1]);
  expect(await pass(600_000)).toEqual([1]);
  appendFileSync(log, row(1).slice(20) + row(2).trim());
  expect(await pass()).toEqual([1, 1, 2]);
  appendFileSync(log, `\n${row(3)}`);
  expect(await pass()).toEqual([1, 1, 2, 3]);
  expect(ingested(store).map(({ line }) => line)).toEqual([1, 2, 3, 4]);
  expect(summary()).toMatchObject({ problems: [], refused: 0, duplicate: 0 });
  expect(ingestInProgress(store.db, Date.now())).toBe(false);
  expect(await load(store, readFileSync(log))).toMatchObject({ accepted: 0 });
});

test("a CSV file keeps its header, and a quoted cell waits for its closing quote", async () => {
  const { log, pass, store, summary } = following();
  writeFileSync(log, 'A title\r\nat;maker;checker;verdict;reason\r\n1750000001;m;c;ok;\r\n1750000002;m;c;no;"one\r\n');
  expect(await pass()).toEqual([1]);
  appendFileSync(log, 'two"\r\n1750000003;m;c;ok;\r\n');
  expect(await pass()).toEqual([1, 2, 3]);
  expect(ingested(store)).toMatchObject([{ line: 3 }, { line: 4, text: { reason: "one\r\ntwo" } }, { line: 6 }]);
  expect(summary()).toMatchObject({ skipped: 1, refused: 0 });
});

test("a backlog of many segments is read whole", async () => {
  const { log, pass } = following();
  writeFileSync(log, row(1).repeat(12_000));
  expect(await pass()).toHaveLength(12_000);
});

test.each(["app.log", "app.log*"])("following %s loses and doubles nothing, whatever happens to the file", (glob) =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom("write", "write", "pass", "rename", "copytruncate", "replace"), {
        minLength: 8,
        maxLength: 16,
      }),
      async (steps) => {
        const { log, pass, findings, summary } = following(glob);
        const written = [0];
        writeFileSync(log, row(0));
        await pass();
        for (const [index, step] of steps.entries()) {
          if (step === "pass") await pass();
          if (step === "write") written.push(index + 1, index + 1);
          if (step === "write") appendFileSync(log, rows(index + 1, index + 1));
          if (step === "rename") renameSync(log, `${log}.${index}`);
          if (step === "copytruncate") copyFileSync(log, `${log}.${index}`);
          if (step === "rename" || step === "copytruncate") writeFileSync(log, "");
          if (step === "replace") copyFileSync(log, `${path.dirname(log)}/new`);
          if (step === "replace") renameSync(`${path.dirname(log)}/new`, log);
        }
        expect(await pass()).toEqual(written);
        expect([findings(), summary()?.problems]).toEqual([[], []]);
      },
    ),
    { numRuns: 40 },
  ),
);

test("equal rows on both sides of a rotation or a truncation all count", async () => {
  const { log, pass, findings } = following();
  writeFileSync(log, rows(1, 1));
  await pass();
  renameSync(log, `${log}.1`);
  writeFileSync(log, rows(1, 1));
  expect(await pass()).toHaveLength(4);
  appendFileSync(`${log}.1`, row(1));
  truncateSync(log);
  expect(await pass()).toHaveLength(5);
  appendFileSync(log, row(1));
  expect(await pass()).toHaveLength(6);
  expect(findings()).toEqual([]);
});

test("rows that were compressed away before they were read are found", async () => {
  const { log, pass, findings } = following();
  writeFileSync(log, rows(1, 2));
  await pass();
  writeFileSync(`${log}.1.gz`, gzipSync(rows(1, 2, 3)));
  rmSync(log);
  writeFileSync(log, rows(4));
  expect(await pass(5000)).toEqual([1, 2, 3, 4]);
  expect(findings()).toEqual([]);
});

test.each([
  ["a verdict changed", rows(1) + row(2, "allowed") + rows(3), [1, 2, 2, 3]],
  ["a row removed", rows(1, 3), [1, 2, 3]],
  ["the first row removed, and more added", row(2, "refused") + rows(3, 4, 5), [1, 2, 3, 4, 5]],
])("a file rewritten in place with %s is a finding, and what was read stays", async (_, rewritten, expected) => {
  const { log, pass, findings } = following();
  writeFileSync(log, rows(1) + row(2, "refused") + rows(3));
  await pass();
  writeFileSync(log, rewritten);
  expect(await pass()).toEqual(expected);
  expect(await pass()).toEqual(expected);
  expect(findings()).toMatchObject([{ kind: "log_rewritten", subject: "app", count: 1, pages: true }]);
});

test("an edit far from the end is seen, though it keeps the size and the time", async () => {
  const { log, pass, findings } = following();
  const rest = rows(...Array.from({ length: 200 }, (_, second) => second + 2));
  writeFileSync(log, row(1, "refused") + rest);
  utimesSync(log, 1e9, 1e9);
  await pass(-1000);
  writeFileSync(log, row(1, "allowed") + rest);
  utimesSync(log, 1e9, 1e9);
  await pass();
  expect(findings()).toHaveLength(1);
});

test("a file that can only be read whole is read when it has settled, and a bad one holds up no other", async () => {
  const { store, pass, summary } = following("*.json");
  writeFileSync(path.join(store.dir, "a.json"), "not a log\n");
  writeFileSync(path.join(store.dir, "b.json"), `[\n${row(1)},${row(2)}]`);
  expect(await pass(-1000)).toEqual([]);
  expect(await pass(5000)).toEqual([1, 2]);
  await pass(6000);
  expect(summary()).toMatchObject({ duplicate: 0, problems: [expect.stringContaining("Cannot read a.json")] });
});

const HEADER = "at,maker,checker,verdict\n";
const cells = (...seconds: number[]) => seconds.map((second) => `${1.75e9 + second},m,c,ok\n`).join("");

test("a CSV file keeps the order of day and month that its earlier rows showed, through a rotation too", async () => {
  const { log, pass, store } = following();
  writeFileSync(log, `${HEADER}25/11/2025,m,c,ok\n`);
  await pass();
  appendFileSync(log, "03/12/2025,m,c,ok\n");
  await pass();
  renameSync(log, `${log}.1`);
  writeFileSync(log, `${HEADER}04/12/2025,m,c,ok\n`);
  await pass();
  expect(ingested(store).map(({ at }) => at)).toEqual(["2025-11-25", "2025-12-03", "2025-12-04"].map(Date.parse));
});

test.each([
  ["one row", cells(2), [1, 2, 9]],
  ["several rows", cells(2, 3, 4), [1, 2, 3, 4, 9]],
  ["rows and then the header", cells(2) + HEADER + cells(3), [1, 2, 3, 9]],
  ["a title and the header", `Export,,,\n${HEADER}${cells(2)}`, [1, 2, 9]],
])("a CSV file that goes on with %s after copy and truncate loses nothing", async (_, text, expected) => {
  const { log, pass, summary, findings } = following();
  writeFileSync(log, HEADER + cells(1));
  await pass();
  copyFileSync(log, `${log}.1`);
  writeFileSync(log, text);
  await pass();
  appendFileSync(log, cells(9));
  expect(await pass()).toEqual(expected);
  expect([findings(), summary()]).toMatchObject([[], { refused: 0, problems: [] }]);
});

test("a new header replaces the old, and serves a rotation that was compressed without one", async () => {
  const { log, pass, summary } = following();
  writeFileSync(log, HEADER + cells(1));
  await pass();
  writeFileSync(log, "verdict,maker,checker,at\nok,m,c,1750000002\n");
  await pass();
  writeFileSync(`${log}.1.gz`, gzipSync("ok,m,c,1750000003\n"));
  writeFileSync(log, "ok,m,c,1750000004\n");
  expect(await pass(5000)).toEqual([1, 2, 3, 4]);
  expect(summary()).toMatchObject({ refused: 0, problems: [] });
});

test("a CSV file whose header was never seen is not read, and says why", async () => {
  const { log, pass, summary } = following();
  writeFileSync(log, cells(1, 2));
  expect(await pass()).toEqual([]);
  expect(summary()?.problems).toEqual([expect.stringContaining("rotation removed the header")]);
});

test.each([
  ["remapping its source", ({ store }) => remapSource(store, "app", { now: Date.now() })],
  ["loading it under its source", ({ store, log }) => load(store, readFileSync(log), { source: "app" })],
])("after an edit of the config, a followed file is corrected by %s", async (_, correct) => {
  const { log, pass, store } = following();
  writeFileSync(log, HEADER + cells(1, 2, 2));
  await pass();
  writeConfig(store, "sources: { app: { follow: app.log, words: { ok: reject } } }");
  appendFileSync(log, cells(3));
  await pass();
  await correct({ store, log });
  appendFileSync(log, cells(2, 4));
  expect((await pass()).sort()).toEqual([1, 2, 2, 2, 3, 4]);
  expect(ingested(store).map(({ data }) => data.verdict)).toEqual(Array(6).fill("reject"));
});

test("a header of wholly new names is known by the mapping", async () => {
  const { log, pass, store } = following();
  writeFileSync(log, HEADER + cells(1));
  await pass();
  writeConfig(store, "sources: { app: { follow: app.log, map: { at: w, maker: x, checker: y, verdict: z } } }");
  writeFileSync(log, `w,x,y,z\n${cells(2)}`);
  expect(await pass()).toEqual([1, 2]);
});

test("among many idle files, every kind of change is noticed within a round, and nothing is written meanwhile", async () => {
  const { store, pass, findings } = following("*.log");
  const file = (name: string) => path.join(store.dir, `${name}.log`);
  for (const [second, name] of ["grows", "rotates", "rewritten"].entries()) {
    writeFileSync(file(name), rows(second, 10 + second));
    utimesSync(file(name), 1e9, 1e9);
  }
  for (let index = 0; index < 1300; index++) writeFileSync(file(`empty-${index}`), "");
  writeFileSync(file("busy"), rows(3));
  utimesSync(file("busy"), new Date(), Date.now() / 1000 + 1);
  const round = async () => [await pass(), await pass(), await pass()][2];
  await round();
  await round();
  const writes = () => store.db.$client.prepare("SELECT total_changes()").pluck().get();
  const before = writes();
  expect(await round()).toEqual([0, 1, 2, 3, 10, 11, 12]);
  expect(writes()).toBe(before);

  appendFileSync(file("grows"), row(20));
  appendFileSync(file("rotates"), row(21));
  renameSync(file("rotates"), `${file("rotates")}.1`);
  writeFileSync(file("rotates"), row(22));
  // Of the same length and time, so that only the inode's own time tells.
  writeFileSync(file("rewritten"), rows(2, 23));
  utimesSync(file("rewritten"), 1e9, 1e9);
  writeFileSync(file("new"), row(24));
  writeFileSync(file("empty-0"), row(25));
  expect(await round()).toEqual([0, 1, 2, 3, 10, 11, 12, 20, 21, 22, 23, 24, 25]);
  expect(findings()).toHaveLength(1);

  for (const second of [30, 31, 32]) {
    appendFileSync(file("busy"), row(second));
    expect(await pass()).toContain(second);
  }
});
