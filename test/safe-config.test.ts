import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { DEFAULTS, daysAgo } from "./support/alerts";
import { createKey } from "./support/cli";
import { dataFolder, listening, PATIENT } from "./support/data-folder";
import { apiAs } from "./support/gate-api";
import { approvingAll, verdicts } from "./support/verdicts";

const stamps = approvingAll(daysAgo(1))
  .flatMap(verdicts)
  .map(({ at, data }) => ({ at, ...data }));
const kinds = (alerts) => alerts.map(({ kind }) => kind).sort();

test("a config that is removed or emptied stays in force, and only {} clears it", async () => {
  const hook = await listening();
  const folder = dataFolder({ defaults: DEFAULTS, alerts: { channels: [{ webhook: hook.url }] } });
  await folder.load(stamps);
  const { pairs } = (await folder.run(["report"])).json;

  for (const lose of [() => rmSync(folder.config), () => writeFileSync(folder.config, "# nothing\ndefaults:\n")]) {
    lose();
    const checked = await folder.run(["check"]);
    expect([checked.code, checked.json.resolved]).toEqual([1, []]);
    expect(kinds(checked.json.open)).toEqual(["config_unreadable", "floor_breach"]);
    const report = await folder.run(["report"]);
    expect([report.code, report.json.pairs, report.json.findings]).toEqual([0, pairs, []]);
    expect(report.stderr).toContain("write {} in it");
  }
  expect(kinds(hook.messages("alert.opened").map(({ data }) => data))).toEqual(["config_unreadable", "floor_breach"]);
  expect(folder.leaves("config")).toHaveLength(1);

  writeFileSync(folder.config, "{} # on purpose\n");
  expect(kinds((await folder.run(["check"])).json.resolved)).toContain("floor_breach");
  expect(folder.leaves("config").at(-1).data.settings).toEqual({});
});

test("a command that names no config reads the one that was last named, until the folder's own is edited", async () => {
  const folder = dataFolder({ timezone: "Asia/Tokyo" });
  const named = path.join(folder.outside, "named.yaml");
  writeFileSync(named, JSON.stringify({ defaults: DEFAULTS }));
  await folder.load(stamps, ["--config", named]);
  expect(kinds((await folder.run(["check"])).json.open)).toEqual(["floor_breach"]);
  expect(folder.leaves("config")).toHaveLength(1);
  expect((await folder.run(["report", "--config", `${named}.typo`])).code).toBe(2);

  writeFileSync(folder.config, "timezone: Europe/Berlin");
  expect((await folder.run(["report"])).json.timezone).toBe("Europe/Berlin");
});

test("reading commands write no event, and a report shows an edit with the figures that it will have", async () => {
  const folder = dataFolder({ timezone: "UTC" });
  const vote = { at: "2026-03-02T23:30:00Z", maker: "drafter", proposal: "p1", verdict: "approve" };
  await folder.load(["a", "b"].map((checker) => ({ ...vote, checker })));
  const before = folder.leaves();
  const panels = { board: { seats: ["a", "b"], needs: 2 } };
  writeFileSync(folder.config, JSON.stringify({ timezone: "Asia/Tokyo", panels }));

  const day = ["report", "--from", "2026-03-03", "--to", "2026-03-03"];
  const { pairs } = (await folder.run(day)).json;
  expect(pairs.map(({ checker, verdicts }) => [checker, verdicts.decided]).sort()).toEqual([
    ["a", 1],
    ["b", 1],
    ["board", 1],
  ]);
  for (const args of [["canary", "status"], ["keys", "list"], ["verify"], ["ingest", "-", "--dry-run"]]) {
    expect((await folder.run(args, { input: JSON.stringify({ ...vote, checker: "c" }) })).code).toBe(0);
  }
  expect(folder.leaves()).toEqual(before);

  await folder.run(["check"]);
  expect(folder.leaves("config")).toHaveLength(2);
  expect((await folder.run(day)).json.pairs).toEqual(pairs);
});

test("two servers with different configs share the later one, and record each once", async () => {
  const folder = dataFolder();
  const key = await createKey(folder.dir, "auditor");
  const [tokyo, berlin] = [path.join(folder.outside, "a.yaml"), path.join(folder.outside, "b.yaml")];
  writeFileSync(tokyo, "timezone: Asia/Tokyo");
  writeFileSync(berlin, "timezone: Europe/Berlin");
  const servers = [await folder.serve(["--config", tokyo]), await folder.serve(["--config", berlin])];
  const zones = () => Promise.all(servers.map(async ({ url }) => (await apiAs(key, () => url)("report")).timezone));

  for (let round = 0; round < 5; round++) expect(await zones()).toEqual(["Europe/Berlin", "Europe/Berlin"]);
  writeFileSync(tokyo, "timezone: Asia/Seoul");
  await expect.poll(zones, PATIENT).toEqual(["Asia/Seoul", "Asia/Seoul"]);
  expect(folder.leaves("config").map(({ data }) => data.settings.timezone)).toEqual([
    "Asia/Tokyo",
    "Europe/Berlin",
    "Asia/Seoul",
  ]);
});
