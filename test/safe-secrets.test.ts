import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { CLI, dissent, removeDir, tempDir } from "./support/cli";
import { gateSite, mail } from "./support/gate-site";
import { httpReceiver, smtpReceiver } from "./support/receivers";

const scratch = tempDir();
const inScratch = (name) => path.join(scratch, name);

function certificate(name) {
  const [key, cert] = [inScratch(`${name}.key`), inScratch(`${name}.pem`)];
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  return { key: readFileSync(key), cert: readFileSync(cert) };
}

const logins = [];
const withLogin = (options) =>
  smtpReceiver({
    authOptional: false,
    onAuth({ username, password }, { secure }, done) {
      logins.push({ password, secure });
      done(null, { user: username });
    },
    ...options,
  });
const trusted = certificate("trusted");
const servers = {
  plain: await withLogin({}),
  starttls: await withLogin({ ...trusted, disabledCommands: [] }),
  implicit: await withLogin({ ...trusted, secure: true }),
  impostor: await withLogin({ ...certificate("impostor"), disabledCommands: [] }),
};
const urlOf = (name, scheme = "smtp", query = "") =>
  servers[name].url.replace("smtp://", `${scheme}://me:hunter2@`) + query;
const overTls = [{ password: "hunter2", secure: true }];
const SMTP_CASES = [
  ["plain", urlOf("plain"), []],
  ["opportunistic", urlOf("plain", "smtp", "?opportunisticTLS=true"), []],
  ["impostor", urlOf("impostor"), []],
  ["starttls", urlOf("starttls"), overTls],
  ["implicit", urlOf("implicit", "smtps"), overTls],
  ["opted_out", urlOf("plain", "smtp", "?requireTLS=false"), [{ password: "hunter2", secure: false }]],
];

const judge = await httpReceiver((response) =>
  response.end(JSON.stringify({ verdict: "reject", choices: [{ message: { content: "reject" } }] })),
);
writeFileSync(inScratch("prompt.txt"), "Judge this.");
const openai = { base_url: judge.url, model: "m", prompt: inScratch("prompt.txt") };
const recording = (name) => ["sh", "-c", `env > ${name}.env; cat >> ${name}.in; echo reject`];
const env = { ASKED_FOR: `\${WANTED}` };
const VIAS = {
  command: { command: recording("checker"), env },
  http: { http: judge.url },
  openai: { openai },
  keyed: { openai: { ...openai, api_key: "configured" } },
};
const site = await gateSite(
  {
    gate: {
      transports: {
        ...Object.fromEntries(SMTP_CASES.map(([name, smtp]) => [name, { smtp, from: "me@example.com" }])),
        script: { command: recording("transport"), env },
        needy: { command: ["sh", "-c", `: \${MAIL_PASSWORD?}`] },
      },
    },
    alerts: {
      channels: SMTP_CASES.map(([name, smtp]) => ({
        name,
        smtp,
        email: "me@example.com",
        only: name === "starttls" ? "checkpoint" : "draft",
      })),
    },
    pairs: Object.entries(VIAS).map(([checker, via]) => ({
      maker: "m",
      checker,
      canaries: { via, library: [], mutators: true },
    })),
  },
  {
    NODE_EXTRA_CA_CERTS: inScratch("trusted.pem"),
    WANTED: "wanted",
    MAIL_PASSWORD: "ambient-1",
    OPENAI_API_KEY: "ambient-2",
    OPENAI_ORG_ID: "ambient-3",
    OPENAI_CUSTOM_HEADERS: "Authorization: Bearer ambient-4\nX-Extra: ambient-5",
  },
);
const send = async (action_class) => site.agent("send", (await site.approved(mail("Hi", { action_class }))).request);
const written = (name) => readFileSync(path.join(site.dir, name), "utf8");

afterAll(async () => {
  await site.close();
  await Promise.all([judge, ...Object.values(servers)].map(({ close }) => close()));
  removeDir(scratch);
});
beforeEach(() => {
  logins.length = 0;
  judge.requests.length = 0;
});

describe("the mail password travels only over TLS, unless the URL opts out", () => {
  test.each(SMTP_CASES)("%s, for the gate and for alerts", async (name, _, expected) => {
    const { outcome, message } = await send(name);
    expect([outcome, logins.splice(0)]).toEqual([expected.length > 0 ? "sent" : "failed", expected]);
    if (name === "plain") expect(message).toContain("?requireTLS=false");
    await site.owner("alerts/test", { channel: name });
    expect(logins).toEqual(expected);
  });
});

test("a server's log holds no login link, and `dissent login` gives one", async () => {
  expect(site.server.login + site.server.stderr()).not.toContain("token=");
  expect((await site.run(["login"])).json.login).toContain("/login?token=");
});

test.each([
  ["a terminal", "pty.openpty()", true],
  ["a pipe", "os.pipe()", false],
])("`serve` prints a login link only to a terminal: %s", async (_, opening, printsLink) => {
  const reader = `
import os, pty, subprocess, sys
ours, theirs = ${opening}
server = subprocess.Popen(sys.argv[1:], stdout=theirs)
os.close(theirs)
print(os.read(ours, 4096).decode())
server.kill()`;
  const child = spawn("python3", [
    "-c",
    reader,
    process.execPath,
    CLI,
    "serve",
    "--port",
    "0",
    "--data",
    inScratch("served"),
  ]);
  const [printed] = await Promise.all([text(child.stdout), once(child, "close")]);
  expect([printed.includes("dissent login"), printed.includes("/login?token=")]).toEqual([true, printsLink]);
});

describe("canaries made from real work", () => {
  const content =
    "To: ann@acme.com\nCc: bo@acme.co.uk\nSubject: Refund\n\nHi Ann, $40 is on its way. The $40 comes from pay@acme.com.";
  const toPhone = { to: "+44 20 7946 0000", body: "Your $40 is on its way. It is $40." };

  test.each(Object.keys(VIAS))(
    "reach the checker %s with no real recipient, and no credential unasked",
    async (checker) => {
      const rows = [content, toPhone].map((one, n) => ({
        at: new Date(),
        maker: "m",
        checker,
        verdict: "approve",
        proposal: `${checker}-${n}`,
        content: one,
      }));
      await site.run(["ingest", "-"], rows.map((row) => JSON.stringify(row)).join("\n"));
      await site.run(["canary", "run", "--maker", "m", "--checker", checker, "--count", "30"]);
      const seen =
        checker === "command" ? written("checker.in") + written("checker.env") : JSON.stringify(judge.requests);
      expect(seen).toContain("ann@acme-com.example");
      expect(seen).not.toMatch(/@acme\.|7946 0000|ambient-/);
      if (checker === "command") expect(seen).toContain("ASKED_FOR=wanted");
      else expect(judge.requests[0].headers.authorization).toBe(checker === "keyed" ? "Bearer configured" : undefined);
    },
  );
});

test("a transport's command gets the variables that it asks for, and is told how to ask", async () => {
  expect((await send("script")).outcome).toBe("sent");
  expect(written("transport.env")).toMatch(/^ASKED_FOR=wanted$/m);
  expect(written("transport.env")).toMatch(/^PATH=/m);
  expect(written("transport.env")).not.toContain("ambient-");
  expect((await send("needy")).message).toContain(`env: { MAIL_PASSWORD: "\${MAIL_PASSWORD}" }`);
});

test("a checkpoint verifies from its mail, however that was saved", async () => {
  const { checkpoint } = (await site.run(["checkpoint"])).json;
  await site.run(["check"]);
  const { raw } = await vi.waitUntil(
    () => servers.starttls.mails.find(({ parsed }) => parsed.subject.includes("Checkpoint")),
    20_000,
  );
  const forms = [
    raw,
    `From me@example.com Thu Jan  1 00:00:00 2026\n${raw.replaceAll("\r\n", "\n")}`,
    raw.slice(raw.indexOf("\r\n\r\n")),
    `Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: base64\n\n${Buffer.from(checkpoint).toString("base64")}`,
    `Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: message/rfc822\nContent-Disposition: attachment\n\n${raw}\n--b--\n`,
    checkpoint.replace(/^/gm, "> "),
    JSON.stringify({ note: checkpoint }).replace("—", "\\u2014"),
    Buffer.from(`\uFEFF${checkpoint}`, "utf16le"),
  ];
  for (const [index, form] of forms.entries()) {
    writeFileSync(inScratch("kept"), form);
    const { code, stdout } = await site.run(["verify", "--checkpoint", inScratch("kept")]);
    expect([code, stdout], `form ${index}`).toEqual([0, expect.stringContaining("extends the checkpoint you gave")]);
  }
});

test.each([
  [1, false],
  [23, false],
  [24, true],
])("a webhook secret of %i bytes is accepted: %s", async (bytes, accepted) => {
  const dir = tempDir();
  onTestFinished(() => removeDir(dir));
  const secret = `whsec_${Buffer.alloc(bytes, 7).toString("base64")}`;
  writeFileSync(
    path.join(dir, "dissent.yaml"),
    JSON.stringify({ alerts: { channels: [{ webhook: judge.url, secret }] } }),
  );
  const input = JSON.stringify({ at: new Date(), maker: "m", checker: "c", verdict: "approve" });
  const { code, stderr } = await dissent(dir, ["ingest", "-"], { input });
  expect([code, stderr.includes("at least 24 bytes"), stderr.includes(secret)]).toEqual([
    accepted ? 0 : 2,
    !accepted,
    false,
  ]);
});
