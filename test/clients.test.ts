import { writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { runCommand } from "@/lib/outbound/command";
import { createKey, removeDir, type Server, serve, tempDir } from "./support/cli";
import { apiAs, mailConfig } from "./support/gate-api";
import { httpReceiver, smtpReceiver } from "./support/receivers";

const ROOT = path.resolve(import.meta.dirname, "..");
const dir = tempDir();
const smtp = await smtpReceiver();
const keys = { agent: "", writer: "" };
let server: Server;
let owner: ReturnType<typeof apiAs>;

beforeAll(async () => {
  const pairs = CLIENTS.map(({ language }) => ({
    maker: `${language} bot`,
    checker: "judge",
    canaries: { via: "pull" },
  }));
  const more = `    broken: { command: ["false"] }\npairs: ${JSON.stringify(pairs)}`;
  writeFileSync(path.join(dir, "dissent.yaml"), mailConfig(smtp.url, more));
  keys.agent = await createKey(dir, "agent");
  keys.writer = await createKey(dir, "writer");
  owner = apiAs(await createKey(dir, "owner"), () => server.url);
  server = await serve(dir);
});

afterAll(async () => {
  await Promise.all([server.stop(), smtp.close()]);
  removeDir(dir);
});

/** Each script makes one call, as a user's program would, and prints what it returned or raised. */
const CLIENTS = [
  {
    language: "TypeScript",
    argv: [
      process.execPath,
      "--input-type=module",
      "-e",
      `import { Dissent, DissentError } from "dissent";
       const [method, ...args] = JSON.parse(process.env.CALL);
       console.log(JSON.stringify(await new Dissent()[method](...args).catch((error) => {
         if (!(error instanceof DissentError)) throw error;
         return { raised: error.name, text: error.message, reason: error.reason, outcome: error.outcome };
       }) ?? null));`,
    ],
    dryRun: "dryRun",
    sendDraft: "sendDraft",
    verdict: (maker: string, verdict: string, proposal?: string) => [
      "logVerdict",
      { maker, checker: "judge", verdict, proposal },
    ],
    next: (maker: string) => ["nextCanary", { maker, checker: "judge" }],
    dropped: "canaryDropped",
    waiting: (seconds: number) => [{ timeoutMs: seconds * 1000, everyMs: 50 }],
  },
  {
    language: "Python",
    argv: [
      "python3",
      "-BS",
      "-c",
      `import json, os
from dissent import Dissent, DissentError
method, *args = json.loads(os.environ["CALL"])
fields = args.pop() if method == "log_verdict" else {}
try:
    result = getattr(Dissent(), method)(*args, **fields)
except DissentError as error:
    result = {"raised": type(error).__name__, "text": str(error), **vars(error)}
print(json.dumps(result))`,
    ],
    dryRun: "dry_run",
    sendDraft: "send_draft",
    verdict: (maker: string, verdict: string, proposal?: string) => [
      "log_verdict",
      maker,
      "judge",
      verdict,
      { proposal },
    ],
    next: (maker: string) => ["next_canary", maker, "judge"],
    dropped: "canary_dropped",
    waiting: (seconds: number) => [seconds, 0.05],
  },
];

describe.each(CLIENTS)(
  "the $language client",
  ({ language, argv, dryRun, sendDraft, verdict, next, dropped, waiting }) => {
    async function call(methodAndArgs: unknown[], { url = server.url, key = keys.agent } = {}) {
      const env = { DISSENT_URL: url, DISSENT_KEY: key, CALL: JSON.stringify(methodAndArgs), PYTHONPATH: "clients" };
      const { stdout, stderr, code, detail } = await runCommand(argv, { env, cwd: ROOT, timeoutMs: 90_000 });
      expect(code, detail + stderr).toBe(0);
      return JSON.parse(stdout);
    }

    async function approved(message: object) {
      const { id, content_hash } = await call(["propose", message]);
      const decided = call(["wait", id, ...waiting(60)]);
      await owner(`drafts/${id}/approve`, { content_hash });
      return (await decided).token;
    }

    const mail = { action_class: "email", recipients: ["ann@example.com"], subject: language, body: "Grüße 😀" };

    test("proposes, waits and sends, and a refusal is raised", async () => {
      const token = await approved(mail);
      expect(await call([dryRun, mail, token])).toEqual({ decision: "allow", reason: "approved" });
      expect(await call(["send", { ...mail, body: "Other" }, token])).toMatchObject({
        raised: "Refused",
        reason: "content_mismatch",
      });
      expect(await call(["send", mail, token])).toMatchObject({ decision: "allow", outcome: "sent" });
      const received = smtp.mails.filter(({ parsed }) => parsed.subject === language);
      expect(received.map(({ parsed }) => parsed.text?.trim())).toEqual([mail.body]);
    });

    test("waits on a receipt, and explains a dry run inside a message", async () => {
      const receipt = await call(["propose", { ...mail, body: "Receipt" }]);
      expect(await call(["wait", receipt, ...waiting(0)])).toEqual({ ...receipt, status: "pending" });
      expect(await call(["send", { ...mail, dry_run: true }])).toMatchObject({
        raised: "DissentError",
        text: expect.stringContaining(`Call ${dryRun}(`),
      });
    });

    test("sends a draft as the owner edited it, once, and not its own text", async () => {
      const reply = {
        ...mail,
        subject: `Re: ${language}`,
        in_reply_to: "<1@example.com>",
        note: "Why",
        proposal: language,
      };
      const { id, content_hash } = await call(["propose", reply]);
      expect(await call([sendDraft, id])).toMatchObject({
        raised: "DissentError",
        text: expect.stringContaining("pending"),
      });
      const edited = await owner(`drafts/${id}/edit`, { content_hash, body: "Better" });
      await owner(`drafts/${id}/approve`, { content_hash: edited.content_hash });
      const state = await call(["wait", id]);
      expect(await call(["send", reply, state.token])).toMatchObject({ raised: "Refused", reason: "content_mismatch" });
      expect(await call([sendDraft, state])).toMatchObject({ outcome: "sent" });
      expect(await call([sendDraft, state])).toMatchObject({ raised: "DissentError" });
      const received = smtp.mails.filter(({ parsed }) => parsed.subject === reply.subject);
      expect(received.map(({ parsed }) => [parsed.text?.trim(), parsed.inReplyTo])).toEqual([
        ["Better", reply.in_reply_to],
      ]);
    });

    test("lists its drafts and withdraws one", async () => {
      const second = { ...mail, subject: "Second thoughts" };
      const token = await approved(second);
      const draft = (await call(["drafts"])).at(-1);
      expect(draft).toMatchObject({ title: second.subject, status: "approved" });
      expect(await call(["withdraw", draft])).toMatchObject({ status: "withdrawn" });
      expect(await call(["send", second, token])).toMatchObject({ raised: "Refused", reason: "token_revoked" });
      expect(await call(["whoami"])).toMatchObject({ role: "agent" });
    });

    test("redeems once", async () => {
      const text = { ...mail, action_class: "sms" };
      const token = await approved(text);
      expect(await call(["redeem", text, token])).toMatchObject({ decision: "allow" });
      expect(await call(["redeem", text, token])).toMatchObject({ raised: "Refused", reason: "token_used" });
    });

    test("a failed delivery is raised", async () => {
      const doomed = { ...mail, action_class: "broken" };
      const answer = await call(["send", doomed, await approved(doomed)]);
      expect(answer).toMatchObject({ raised: "NotDelivered", outcome: "failed" });
    });

    test("a wait that runs out, or ends in a rejection, gives no token", async () => {
      const { id, content_hash } = await call(["propose", mail]);
      expect(await call(["wait", id, ...waiting(0.2)])).toEqual({ id, content_hash, status: "pending" });
      await owner(`drafts/${id}/reject`, { reason: "No" });
      expect(await call(["wait", id])).toEqual({ id, content_hash, status: "rejected", reason: "No" });
    });

    test("logs equal verdicts as separate events, and raises one that is refused", async () => {
      const asWriter = { key: keys.writer };
      await call(verdict(language, "approve"), asWriter);
      await call(verdict(language, "approve"), asWriter);
      expect(await call(verdict(language, "perhaps"), asWriter)).toMatchObject({
        raised: "DissentError",
        text: expect.stringContaining("perhaps"),
      });
      expect((await call(verdict(language, "approve"))).text).toContain("writer role");
      const pair = (await owner("report")).pairs.find(({ maker }: { maker: string }) => maker === language);
      expect(pair.verdicts.decided).toBe(2);
    });

    test("passes the drill by dropping its canary, and is then given one that counts", async () => {
      const asWriter = { key: keys.writer };
      const pair = { maker: `${language} bot`, checker: "judge" };
      const own = async (route: string) => (await owner(route)).pairs.find(({ maker }) => maker === pair.maker);
      expect(await call(next(pair.maker), asWriter)).toBeNull();
      expect(await owner("canaries/drill", pair)).toMatchObject({ code: 200 });
      const drill = await call(next(pair.maker), asWriter);
      await call(verdict(pair.maker, "approve", drill.proposal), asWriter);
      expect((await own("canaries")).drill).not.toBe("passed");
      expect(await call([dropped, drill], asWriter)).toBeNull();
      expect((await own("canaries")).drill).toBe("passed");

      await owner("canaries/run", { ...pair, count: 1 });
      const canary = await call(next(pair.maker), asWriter);
      expect(Object.keys(canary).sort()).toEqual(["content", "maker", "proposal"]);
      await call(verdict(pair.maker, "approve", canary.proposal), asWriter);
      await call([dropped, canary.proposal], asWriter);
      const { canaries, verdicts } = await own("report");
      expect([canaries.bad + canaries.good, verdicts.decided]).toEqual([1, 0]);
      expect((await call(next("nobody"), asWriter)).text).toContain("via: pull");
    });

    test("fails closed while the server is away, and a wait outlasts the restart", async () => {
      const { id, content_hash } = await call(["propose", { ...mail, body: "Later" }]);
      await server.kill();
      const decided = call(["wait", id, ...waiting(80)]);
      for (const attempt of [
        ["send", mail],
        ["redeem", mail],
        ["propose", mail],
        ["wait", id, ...waiting(0.1)],
      ]) {
        expect((await call(attempt)).raised).toBe("Unreachable");
      }
      server = await serve(dir, ["--port", new URL(server.url).port]);
      await vi.waitFor(() => owner(`drafts/${id}/approve`, { content_hash }), 30_000);
      expect((await decided).status).toBe("approved");
    });

    test.each([
      [200, "<h1>Welcome</h1>"],
      [200, '{"ok": true}'],
      [307, '{"decision": "allow"}'],
      [502, "Bad gateway"],
    ])("takes no yes from another server that answers %i %s", async (status, body) => {
      const other = await httpReceiver((response) => response.writeHead(status, { location: "/next" }).end(body));
      onTestFinished(other.close);
      expect((await call(["redeem", mail, "token"], other)).raised).toMatch(/DissentError|Unreachable/);
      expect(other.requests).toHaveLength(1);
    });
  },
);
