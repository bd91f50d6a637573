import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { openBundle } from "@/lib/bundle/read";
import { dissent, removeDir, tempDir } from "./support/cli";

/** A folder for each released format, holding generated data as that release wrote it. Never write them again. */
const RELEASED = path.join(import.meta.dirname, "released");

describe.each(readdirSync(RELEASED))("what format %s stored", (format) => {
  const kept = (name) => path.join(RELEASED, format, name);

  function restored() {
    const dir = tempDir();
    onTestFinished(() => removeDir(dir));
    writeFileSync(path.join(dir, "dissent.db"), gunzipSync(readFileSync(kept("dissent.db.gz"))));
    copyFileSync(kept("dissent.yaml"), path.join(dir, "dissent.yaml"));
    return (...args) => dissent(dir, args);
  }

  test("opens, verifies and gives the counts that it gave then", async () => {
    const run = restored();
    expect((await run("verify", "--checkpoint", kept("checkpoint.txt"))).json).toMatchObject({
      ok: true,
      problems: [],
    });
    const bundle = await openBundle(kept("bundle.zip"));
    const then = JSON.parse(await bundle.text("report.json"));
    bundle.close();
    const now = (await run("report", "--from", then.window.from, "--to", then.window.to)).json;
    const counts = ({ pairs, gates, findings }) => [
      pairs.map(({ maker, checker, verdicts, canaries, alarm }) => [
        maker,
        checker,
        verdicts,
        canaries.caught,
        alarm.spans,
      ]),
      gates.map(({ gate, decisions }) => [gate, decisions]),
      findings.map(({ kind, count }) => [kind, count]),
    ];
    expect(counts(now)).toEqual(counts(then));
    expect(then.pairs.length).toBeGreaterThan(0);
  });

  test("still knows its own rows as duplicates", async () => {
    const { json } = await restored()("ingest", kept("events.jsonl"));
    expect(json).toMatchObject({
      accepted: 0,
      refused: 0,
      duplicate: readFileSync(kept("events.jsonl"), "utf8").trim().split("\n").length,
    });
  });

  test("has a bundle that still verifies", async () => {
    expect((await restored()("verify", kept("bundle.zip"))).json).toMatchObject({ ok: true, problems: [] });
  });
});
