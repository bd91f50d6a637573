import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { runCommand } from "@/lib/outbound/command";
import { CLI, dissent, removeDir, serve, tempDir } from "./support/cli";
import { gateSite, mail } from "./support/gate-site";
import { mcpClient } from "./support/mcp";
import { smtpReceiver } from "./support/receivers";

const smtp = await smtpReceiver();
const site = await gateSite({
  gate: { owner_addresses: "me@example.com", transports: { email: { smtp: smtp.url, from: "me@example.com" } } },
});
const { url } = site.server;
afterAll(() => Promise.all([site.close(), smtp.close()]));

async function connected(args: string[], env = {}) {
  const mcp = await mcpClient(args, env);
  onTestFinished(async () => {
    await mcp.client.close();
    expect(mcp.errors).toEqual([]);
  });
  return mcp;
}
const withKey = (key: string) => connected(["mcp", "--url", url], { DISSENT_KEY: key });
const arrived = (subject: string) => smtp.mails.filter(({ parsed }) => parsed.subject === subject).length;

test("four tools carry a draft from proposal to one delivery, and none approves", async () => {
  const { client, call } = await withKey(site.keys.agent);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["propose", "check", "withdraw", "send"]);
  const { id, content_hash } = await call("propose", mail("one", { action_class: undefined, note: "Why" }));
  expect((await call("send", { id })).error).toContain("pending");
  expect((await call("send", { message: mail("one") })).error).toContain("no_approval");
  expect((await call("propose", mail("one", { headers: {} }))).error).toContain("headers");

  await site.owner(`drafts/${id}/approve`, { content_hash });
  const state = await call("check", { id });
  expect(state.status).toBe("approved");
  expect(state).not.toHaveProperty("token");
  expect((await call("send", { id, message: mail("other") })).error).toContain("either");
  const answers = await Promise.all([1, 2, 3].map(() => call("send", { id })));
  expect([answers.filter(({ outcome }) => outcome === "sent").length, arrived("one")]).toEqual([1, 1]);

  const second = await call("propose", mail("two"));
  expect((await call("withdraw", { id: second.id })).status).toBe("withdrawn");
  expect((await call("check")).drafts).toMatchObject([{ status: "sent" }, { status: "withdrawn" }]);
  expect((await call("send", { message: mail("mine", { recipients: ["me@example.com"] }) })).reason).toBe(
    "owner_channel",
  );
});

test.each([
  [site.keys.owner, "an owner's key"],
  ["dsk_wrong", "unknown or revoked"],
  ["", "needs an agent key"],
])("it does not start with the wrong key (%#)", async (key, cause) => {
  const ran = await runCommand([process.execPath, CLI, "mcp", "--url", url], { env: { DISSENT_KEY: key } });
  expect(ran).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

test("it starts while the server is down, and still refuses an owner's key once it is up", async () => {
  await site.server.stop();
  const [agent, owner] = await Promise.all([withKey(site.keys.agent), withKey(site.keys.owner)]);
  expect((await agent.call("check")).error).toContain("did not answer");
  site.server = await serve(site.dir, ["--port", new URL(url).port]);
  expect((await agent.call("propose", mail("late"))).status).toBe("pending");
  expect((await owner.call("propose", mail("late"))).error).toContain("an owner's key");
});

describe("connect claude-code", () => {
  function home(state?: string) {
    const dir = tempDir();
    onTestFinished(() => removeDir(dir));
    const file = path.join(dir, ".claude.json");
    if (state) writeFileSync(file, state);
    const env = { HOME: dir, CLAUDE_CONFIG_DIR: "", DISSENT_KEY: "writer" };
    const connect = (...args: string[]) => dissent(site.dir, ["connect", "claude-code", ...args], { env });
    return { dir, file, connect, read: () => readFileSync(file, "utf8") };
  }

  test("adds a server that works, once, and keeps its key out of Claude Code's files", async () => {
    const before = { theme: "dark", mcpServers: { other: { command: "other" } } };
    const { connect, read } = home(JSON.stringify(before));
    expect((await connect()).json.mcp).toMatchObject({ changed: true, written: false });
    expect(JSON.parse(read())).toEqual(before);
    const { key_file } = (await connect("--write")).json.mcp;
    expect((await connect("--write")).json.mcp.changed).toBe(false);
    expect(JSON.parse(read())).toMatchObject(before);
    expect(read()).not.toContain("dsk_");
    expect(statSync(key_file).mode & 0o777).toBe(0o600);

    const [program, ...args] = JSON.parse(read()).mcpServers.dissent.args;
    expect(program).toBe(CLI);
    const { id } = await (await connected(args)).call("propose", mail("connected"));
    expect((await site.owner("drafts")).drafts.at(-1)).toMatchObject({ id, actor: "claude-code" });
  });

  test.each(["{", '{"mcpServers": []}', '{"mcpServers": {"dissent": {"command": "mine"}}}'])(
    "leaves %s alone, and says so",
    async (state) => {
      const { connect, read, file } = home(state);
      expect((await connect("--write")).json.mcp.skipped).toContain(file);
      expect(read()).toBe(state);
    },
  );

  test("for another machine's server it needs an agent key, and never takes the writer's", async () => {
    const { connect, dir, file, read } = home();
    expect((await connect("--url", url, "--write")).json.mcp.skipped).toContain("--agent-key-file");
    await connect("--no-mcp", "--write");
    expect(existsSync(file)).toBe(false);
    const keyFile = path.join(dir, "agent.key");
    writeFileSync(keyFile, site.keys.agent);
    await connect("--url", url, "--write", "--agent-key-file", keyFile);
    expect(JSON.parse(read()).mcpServers.dissent.args.slice(1)).toEqual(["mcp", "--url", url, "--key-file", keyFile]);
  });
});
