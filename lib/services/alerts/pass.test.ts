import { expect, it, onTestFinished } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { checkOutput } from "@/lib/entry/cli/text/check";
import { deliverDue } from "@/lib/notify/deliver";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { createCheckpoint } from "@/lib/services/proof/checkpoint";
import { readAlerts } from "@/lib/store/queries/alerts";
import { openStore } from "@/lib/store/store";
import { deliveriesOf } from "@/lib/store/work/outbox";
import { alertingStore } from "@/test/support/alerting-store";
import { DEFAULTS, daysAgo, HOSTILE_NAME } from "@/test/support/alerts";
import { setImportStatus } from "@/test/support/ingest";
import { httpReceiver } from "@/test/support/receivers";
import { approvingAll } from "@/test/support/verdicts";
import { runCheck } from "./check";
import { evaluate } from "./evaluate";
import { healthWarnings, passHealth } from "./health";
import { metrics } from "./metrics";
import { runPass } from "./pass";

const HOUR_MS = 3_600_000;

async function watched({ only = undefined as string | undefined, pingStatus = 200, ...alerts } = {}, timezone = "UTC") {
  const receiver = await httpReceiver((response, { path }) =>
    response.writeHead(path === "/ping" ? pingStatus : 200).end(),
  );
  onTestFinished(receiver.close);
  const channels = [{ webhook: `${receiver.url}/hook`, only }];
  const made = alertingStore({
    timezone,
    defaults: DEFAULTS,
    alerts: { channels, ping: `${receiver.url}/ping`, ...alerts },
  });
  const take = (path: string) => receiver.requests.splice(0).filter((request) => request.path === path);
  const sentAt = async (when: string | number) => {
    await runPass(made.store, new Date(when).getTime());
    await deliverDue(made.store);
    return take("/hook").map(({ body }) => JSON.parse(body));
  };
  return { ...made, take, sentAt };
}

it("sends the digest once a week at the local hour, not at first, and not for weeks long past", async () => {
  const { load, sentAt } = await watched({ only: "digest" }, "Europe/Berlin");
  load({ day: "2026-03-04", approve: 100 });
  expect(await sentAt("2026-03-04T18:00Z")).toEqual([]);
  expect(await sentAt("2026-03-09T06:59Z")).toEqual([]);
  const sent = await sentAt("2026-03-09T07:00Z");
  expect(sent).toMatchObject([{ type: "digest.weekly", data: { week: "2026-W10" } }]);
  expect(sent[0].data.lines).toContain("drafter → judge: under floor, rejected 0 of 100 (0%), floor 4%");
  expect(await sentAt("2026-03-15T12:00Z")).toEqual([]);
  expect(await sentAt("2026-05-06T12:00Z")).toMatchObject([{ data: { week: "2026-W18" } }]);
});

it("makes the daily checkpoint, and sends each one once with its note intact", async () => {
  const { store, load, sentAt } = await watched({ only: "checkpoint" });
  expect(await sentAt(Date.now())).toEqual([]);
  const { note } = await createCheckpoint(store.db, { cause: "asked" }, Date.now());
  expect(await sentAt(Date.now())).toMatchObject([{ type: "checkpoint.created", data: { note } }]);
  expect(await sentAt(Date.now())).toEqual([]);
  load({ day: daysAgo(1), approve: 1 });
  expect(await sentAt(Date.now() + 2 * DAY_MS)).toHaveLength(1);
});

it("judges nothing in the middle of a file, and neither pings nor looks healthy meanwhile", async () => {
  const { store, take } = await watched();
  await ingestRows(store, [{ at: daysAgo(1), maker: "a", checker: "b", verdict: "approve" }]);
  setImportStatus(store, "running");
  await expect(runCheck(store, 0)).rejects.toThrow("An import is running");
  expect(take("/ping")).toEqual([]);
  expect(healthWarnings(store, Date.now(), HOUR_MS)).toEqual([
    { title: "Alerts are not being evaluated", detail: expect.stringContaining("An import is running") },
  ]);

  const waiting = runCheck(store, 60_000);
  setImportStatus(store, "done");
  expect(checkOutput(await waiting)).toMatchObject({ attention: false });
  expect(take("/ping")).toMatchObject([{ method: "POST" }]);
});

it("is starting, then ok, then stale once passes stop", async () => {
  const { store } = await watched();
  const now = Date.now();
  expect([0, HOUR_MS].map((uptime) => passHealth(store, now, uptime).status)).toEqual(["starting", "stale"]);
  await runPass(store, now);
  expect([now, now + HOUR_MS].map((at) => passHealth(store, at, DAY_MS).status)).toEqual(["ok", "stale"]);
});

it("tells the owner, once a day and with no ping, of a pass that cannot finish", async () => {
  const { store, load, take } = await watched({ only: "alert" });
  load(...approvingAll(daysAgo(1)));
  store.db.$client.exec("CREATE TRIGGER full BEFORE INSERT ON ledger BEGIN SELECT raise(ABORT, 'no room'); END");
  for (const _ of [1, 2]) await expect(runCheck(store, 0)).rejects.toThrow("no room");
  expect(take("/hook").map(({ body }) => JSON.parse(body).type)).toEqual(["pass.failed"]);
  expect(passHealth(store, Date.now(), HOUR_MS)).toMatchObject({ status: "stale", lastPass: null });
});

it("asks for attention when the ping is refused", async () => {
  const { store } = await watched({ pingStatus: 404 });
  expect(checkOutput(await runCheck(store, 0))).toMatchObject({
    attention: true,
    json: { ping_error: "The server answered 404." },
  });
});

it("gives metrics with names escaped, and no rate where there were no verdicts", async () => {
  const { store, load } = await watched();
  load(...approvingAll(daysAgo(1), { maker: 'a"b\\c\nd', checker: HOSTILE_NAME }), {
    day: daysAgo(30),
    approve: 9,
    reject: 1,
  });
  await runPass(store, Date.now());
  const lines = metrics(store, Date.now()).split("\n");
  const labels = String.raw`{maker="a\"b\\c\nd",checker="${HOSTILE_NAME}"}`;
  expect(lines.pop()).toBe("");
  expect(lines).toContain('dissent_alerts_open{severity="critical"} 1');
  expect(lines).toContain(`dissent_pair_alarm_open${labels} 1`);
  expect(lines).toContain('dissent_pair_decided{maker="drafter",checker="judge"} 0');
  expect(lines.filter((line) => /^dissent_pair_(disagreement|catch)/.test(line))).toEqual([
    `dissent_pair_disagreement_ratio${labels} 0`,
  ]);
  for (const line of lines) expect(line).toMatch(/^(# (HELP|TYPE) \w+ .+|\w+(\{.+\})? [\d.]+)$/);
});

it.each(["fails", "is overtaken"])(
  "opens and queues many alerts once each, if a pass %s between its turns",
  async (what) => {
    const { store, load } = await watched();
    const now = Date.parse("2026-03-04T18:00Z");
    load(...Array.from({ length: 60 }, (_, index) => ({ day: "2026-03-04", checker: `judge-${index}`, error: 30 })));
    const other = openStore({ data: store.dir });
    onTestFinished(other.close);
    const sqlite = store.db.$client;
    const exec = sqlite.exec.bind(sqlite);
    let afterFirstTurn = 0;
    sqlite.exec = (source) => {
      exec(source);
      if (source !== "COMMIT" || afterFirstTurn > 0) return sqlite;
      afterFirstTurn = readAlerts(other.db).length;
      if (what === "fails") throw new Error("Cut short");
      evaluate(other, now);
      return sqlite;
    };
    if (what === "fails") expect(() => evaluate(store, now)).toThrow("Cut short");
    const { open } = evaluate(store, now);
    expect(afterFirstTurn).toBe(25);
    expect(open.map(({ id }) => deliveriesOf(store.db, id).length)).toEqual(new Array(60).fill(1));
  },
);
