import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { dissent, removeDir, serve, tempDir } from "./support/cli";
import { apiAs, mailConfig } from "./support/gate-api";
import { gateSite, mail, settableClock } from "./support/gate-site";
import { smtpReceiver } from "./support/receivers";

const smtp = await smtpReceiver();
afterAll(smtp.close);

describe("a restored backup", () => {
  const scratch = tempDir();
  const inScratch = (name) => path.join(scratch, name);
  const dir = inScratch("restored");
  const run = (...args) => dissent(dir, args);
  const as = (key) => apiAs(key, () => server.url);
  const signIn = (link) =>
    fetch(`${server.url}/api/v1/session`, {
      method: "POST",
      body: JSON.stringify({ token: new URL(link).searchParams.get("token") }),
    });
  let site, server, spent, revoked, waiting, lostKey, invitation, unusedLink, session, oldKey;

  function restoreInto(folder) {
    mkdirSync(folder);
    copyFileSync(inScratch("backup.db"), path.join(folder, "dissent.db"));
    copyFileSync(path.join(site.dir, "dissent.yaml"), path.join(folder, "dissent.yaml"));
  }

  async function keepCheckpoint(folder, name) {
    const { checkpoint, public_key } = (await dissent(folder, ["checkpoint"])).json;
    writeFileSync(inScratch(name), checkpoint);
    return public_key;
  }

  beforeAll(async () => {
    site = await gateSite({ gate: { transports: { email: { smtp: smtp.url, from: "me@example.com" } } } });
    server = site.server;
    [spent, revoked] = [await site.approved(mail("spent")), await site.approved(mail("revoked"))];
    waiting = await site.agent("drafts", mail("waiting"));
    lostKey = await site.owner("keys", { role: "owner", name: "laptop" });
    invitation = await site.owner("invitations", { name: "firm" });
    unusedLink = (await site.run(["login"])).json.login;
    ({ session } = await (await signIn((await site.run(["login"])).json.login)).json());
    oldKey = await keepCheckpoint(site.dir, "before");
    await site.run(["backup", inScratch("backup.db")]);

    await site.agent("send", spent.request);
    await site.owner(`drafts/${revoked.id}/reject`, {});
    await site.owner(`drafts/${waiting.id}/approve`, { content_hash: waiting.content_hash, send: true });
    await site.owner(`keys/${lostKey.id}/revoke`, {});
    await keepCheckpoint(site.dir, "after");
    expect(smtp.mails.splice(0)).toHaveLength(2);
    restoreInto(dir);
    server = await serve(dir);
  });
  afterAll(async () => {
    await Promise.all([server.stop(), site.close()]);
    removeDir(scratch);
  });

  test("holds no token or signing key that works on the original", () => {
    const original = new Database(path.join(site.dir, "dissent.db"));
    const signingKey = original.prepare("SELECT value ->> 'd' FROM sealed WHERE kind = 'signing-key'").pluck().get();
    original.close();
    const bytes = readFileSync(inScratch("backup.db"));
    expect([signingKey, spent.request.token].map((secret) => bytes.includes(secret))).toEqual([false, false]);
  });

  test("is frozen, says how to carry on, and admits no key or login", async () => {
    expect(existsSync(path.join(dir, "SEND_FREEZE"))).toBe(true);
    expect(server.stderr()).toContain("dissent keys confirm");
    for (const key of [lostKey.key, site.keys.owner, site.keys.agent]) {
      expect(await as(key)("freeze")).toMatchObject({ code: 401, error: expect.stringContaining("keys confirm") });
    }
    expect([(await signIn(unusedLink)).status, (await signIn(invitation.login)).status]).toEqual([401, 401]);
    expect((await fetch(`${server.url}/api/v1/keys`, { headers: { "x-dissent-session": session } })).status).toBe(401);
  });

  test("admits only what the owner confirms", async () => {
    expect((await run("keys", "confirm")).code).toBe(2);
    expect((await run("keys", "confirm", "me")).code).toBe(0);
    const owner = as(site.keys.owner);
    await owner("keys/drafter/confirm", {});
    await owner(`invitations/${invitation.id}/confirm`, {});
    expect(await as(site.keys.agent)("freeze")).toEqual({ code: 200, frozen: true });
    expect((await signIn(invitation.login)).status).toBe(200);
    expect((await as(lostKey.key)("freeze")).code).toBe(401);
    expect((await run("keys", "list")).json.keys.filter((key) => key.unconfirmed)).toMatchObject([{ name: "laptop" }]);
  });

  test("sends nothing twice once unfrozen, flags what waits, and sends what is approved anew", async () => {
    const [owner, agent] = [as(site.keys.owner), as(site.keys.agent)];
    await run("unfreeze");
    for (const { id, request } of [spent, revoked]) {
      for (const door of ["send", "redeem"]) expect((await agent(door, request)).reason).toBe("token_void");
      expect((await owner(`drafts/${id}/send`, {})).sent.decision).toBe("refuse");
      expect((await agent(`drafts/${id}`)).status).toBe("void");
    }
    expect(smtp.mails).toEqual([]);
    const fresh = await agent("drafts", mail("fresh"));
    expect((await owner("drafts")).drafts.map(({ id, restored }) => [id, restored])).toEqual([
      [waiting.id, true],
      [fresh.id, undefined],
    ]);
    const inbox = await fetch(`${server.url}/inbox`, { headers: { authorization: `Bearer ${site.keys.owner}` } });
    expect(await inbox.text()).toContain("This draft comes from a restored backup.");
    expect((await owner(`drafts/${fresh.id}/approve`, { content_hash: fresh.content_hash, send: true })).status).toBe(
      "sent",
    );
  });

  test("signs with a key of its own, and `verify` says what was lost", async () => {
    expect((await run("verify", "--key", oldKey)).json.ok).toBe(true);
    const newKey = await keepCheckpoint(dir, "new");
    await dissent(inScratch("twin"), ["restore", inScratch("backup.db")]);
    writeFileSync(inScratch("twin/dissent.yaml"), "{}");
    const twinKey = await keepCheckpoint(inScratch("twin"), "of-twin");
    expect(new Set([oldKey, newKey, twinKey].map((key) => key.split("+")[0])).size).toBe(3);

    await run("export", "--out", inScratch("bundle.zip"));
    for (const what of [[], [inScratch("bundle.zip")]]) {
      const verify = async (...args) => (await run("verify", ...what, ...args)).json;
      const sound = await verify("--key", newKey, "--checkpoint", inScratch("before"));
      expect(sound.problems).toEqual([]);
      expect(sound.not_checked.join()).toContain("restored from a backup");
      expect((await verify("--key", oldKey)).problems).toMatchObject([{ code: "bad_signature" }]);
      expect((await verify("--checkpoint", inScratch("after"))).problems).toMatchObject([
        { code: "tail_cut", message: expect.stringContaining("restored from a backup") },
      ]);
    }
    expect((await dissent(inScratch("twin"), ["verify", "--checkpoint", inScratch("before")])).json.ok).toBe(true);
    expect((await run("verify", "--checkpoint", inScratch("of-twin"))).json.ok).toBe(false);
    expect((await site.run(["verify", "--checkpoint", inScratch("new")])).json.ok).toBe(false);
  });
});

const kept = (name) => readFileSync(path.join(import.meta.dirname, "stores/gate-0.1.0", name));

test("`restore` disarms a copy that has no mark, and overwrites nothing", async () => {
  const scratch = tempDir();
  onTestFinished(() => removeDir(scratch));
  const [copy, dir] = [path.join(scratch, "snapshot"), path.join(scratch, "restored")];
  const bytes = gunzipSync(kept("dissent.db.gz"));
  writeFileSync(copy, "This is no database, though it is long enough to be taken for one.".repeat(9));
  expect(await dissent(dir, ["restore", copy])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Cannot restore"),
  });
  writeFileSync(copy, bytes);
  expect((await dissent(dir, ["restore", copy])).code).toBe(0);
  expect([existsSync(path.join(dir, "SEND_FREEZE")), readFileSync(copy).equals(bytes)]).toEqual([true, true]);
  expect(readFileSync(path.join(dir, "dissent.db")).includes(JSON.parse(kept("held.json").toString()).token)).toBe(
    false,
  );
  expect((await dissent(dir, ["keys", "list"])).json.keys.map((key) => key.unconfirmed)).toEqual(Array(4).fill(true));
  expect((await dissent(dir, ["keys", "confirm", "--all"])).json.keys).toHaveLength(4);
  expect((await dissent(dir, ["verify"])).json.ok).toBe(true);
  expect(await dissent(dir, ["restore", copy])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("left as it is"),
  });
});

test("a store of version 0.1.0 opens with its keys, its waiting draft and its token working", async () => {
  const { written, keys, waiting, token } = JSON.parse(kept("held.json").toString());
  const dir = tempDir();
  writeFileSync(path.join(dir, "dissent.db"), gunzipSync(kept("dissent.db.gz")));
  writeFileSync(path.join(dir, "dissent.yaml"), mailConfig(smtp.url));
  const { shift, env } = settableClock(dir);
  shift(Date.parse(written) - Date.now());
  const server = await serve(dir, [], { env });
  onTestFinished(() => server.stop().then(() => removeDir(dir)));
  const as = (role) => apiAs(keys[role], () => server.url);

  expect(await as("agent")("send", { ...mail("approved"), token })).toMatchObject({ outcome: "sent" });
  expect((await as("auditor")("drafts")).drafts.map(({ id, restored }) => [id, restored])).toEqual([
    [waiting.id, undefined],
  ]);
  await as("owner")(`drafts/${waiting.id}/approve`, { content_hash: waiting.content_hash });
  const collected = await as("agent")(`drafts/${waiting.id}`);
  expect(await as("agent")("send", { ...mail("waiting"), token: collected.token })).toMatchObject({ outcome: "sent" });
  expect(await as("writer")("events", [{ at: written, maker: "m", checker: "c", verdict: "approve" }])).toMatchObject({
    accepted: 1,
  });
  expect((await dissent(dir, ["verify"], { env })).json.ok).toBe(true);
});
