import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { httpReceiver, smtpReceiver } from "@/test/support/receivers";
import { runCommand, sendByCommand } from "./command";
import { postHttp } from "./http";
import { sendMail } from "./smtp";

async function started<Receiver extends { close(): Promise<void> }>(starting: Promise<Receiver>) {
  const receiver = await starting;
  onTestFinished(receiver.close);
  return receiver;
}

describe("SMTP", () => {
  const mail = { sender: "Me <me@example.com>", to: ["ann@example.com"], subject: "Grüße", text: "One\n.\nTwo" };

  test("delivers to bcc without naming it, and bounces go to the account", async () => {
    const { url, mails } = await started(smtpReceiver());
    const sent = await sendMail(url, {
      ...mail,
      bcc: ["bo@example.com"],
      from: "x@example.com",
      messageId: "1@a.test",
    });
    expect(sent).toEqual({ outcome: "sent" });
    expect(mails[0]?.envelope).toEqual({ from: "me@example.com", to: ["ann@example.com", "bo@example.com"] });
    expect(mails[0]?.parsed).toMatchObject({ subject: "Grüße", text: "One\n.\nTwo\n", messageId: "<1@a.test>" });
    expect(mails[0]?.raw).not.toContain("bo@example.com");
  });

  test("a line break in the subject makes no header", async () => {
    const { url, mails } = await started(smtpReceiver());
    await sendMail(url, { ...mail, subject: "Hi\r\nBcc: bo@example.com" });
    expect(mails[0]?.parsed.bcc).toBeUndefined();
    expect(mails[0]?.envelope.to).toEqual(["ann@example.com"]);
  });

  test("two people written as one recipient get nothing", async () => {
    const { url, mails } = await started(smtpReceiver());
    expect((await sendMail(url, { ...mail, to: ["ann@example.com, bo@example.com"] })).outcome).toBe("failed");
    expect(mails).toEqual([]);
  });

  test("a refused login fails without quoting the password", async () => {
    const { url } = await started(smtpReceiver({ onAuth: (auth, _, done) => done(new Error(`Not ${auth.password}`)) }));
    const sent = await sendMail(`${url.replace("//", "//me:hunter2@")}?requireTLS=false`, mail);
    expect(sent).toEqual({ outcome: "failed", detail: "The mail server refused the login (535)." });
  });

  test("a closed port is failed, and silence after the message is unknown", async () => {
    const { url, mails, close } = await smtpReceiver({ onMail: () => new Promise(() => {}) });
    expect((await sendMail(url, mail, { timeoutMs: 2000 })).outcome).toBe("unknown");
    expect(mails).toHaveLength(1);
    await close();
    expect((await sendMail(url, mail)).outcome).toBe("failed");
  });
});

describe("HTTP", () => {
  test("passes headers and a login, and gives the answer", async () => {
    const { url, requests } = await started(
      httpReceiver((out) => out.writeHead(429, { "retry-after": "7" }).end("no")),
    );
    const { outcome, response } = await postHttp(url.replace("//", "//a:b%40@"), "{}", { headers: { "x-one": "1" } });
    expect([outcome, response?.status, response?.body]).toEqual(["failed", 429, "no"]);
    expect(response?.headers.get("retry-after")).toBe("7");
    expect(requests[0]?.headers).toMatchObject({ "x-one": "1", authorization: `Basic ${btoa("a:b@")}` });
  });

  test("follows no redirect", async () => {
    const { url, requests } = await started(httpReceiver((out) => out.writeHead(307, { location: "/next" }).end()));
    expect((await postHttp(url, "{}")).outcome).toBe("unknown");
    expect(requests).toHaveLength(1);
  });

  test("keeps only the start of a long answer", async () => {
    const { url } = await started(httpReceiver((out) => out.end("x".repeat(100_000))));
    const { outcome, response } = await postHttp(url, "{}", { maxResponseBytes: 3 });
    expect([outcome, response?.body, response?.truncated]).toEqual(["sent", "xxx", true]);
  });

  test("silence is unknown, a closed port is failed, and neither quotes the URL", async () => {
    const { url, close } = await httpReceiver(() => {});
    const silent = await postHttp(`${url}/secret`, "{}", { timeoutMs: 200 });
    expect(silent).toEqual({ outcome: "unknown", detail: "No answer within 0.2 s." });
    await close();
    await sleep(50);
    const closed = await postHttp(`${url}/secret`, "{}");
    expect(closed).toEqual({ outcome: "failed", detail: "The request failed (ECONNREFUSED)." });
  });
});

describe("commands", () => {
  test("arguments and input stay text", async () => {
    const result = await runCommand(["sh", "-c", 'cat; printf %s "$0" >&2; exit 3', "$(date)"], { input: "é" });
    expect(result).toMatchObject({ ended: "exited", code: 3, stdout: "é", stderr: "$(date)" });
  });

  test.each([
    ["timed_out", ["sh", "-c", "sleep 60 & wait"], { timeoutMs: 200 }],
    ["too_much_output", ["yes"], {}],
    ["not_started", ["./no-such-program"], {}],
    ["crashed", ["sh", "-c", "kill -9 $$"], {}],
    ["exited", ["sh", "-c", "sleep 3 & exit 0"], {}],
  ])("%s", async (ended, argv, options) => {
    expect((await runCommand(argv, options)).ended).toBe(ended);
  });

  test("only a command that said no, or never ran, has failed for certain", async () => {
    expect((await sendByCommand(["true"], {})).outcome).toBe("sent");
    expect((await sendByCommand(["false"], {})).outcome).toBe("failed");
    expect((await sendByCommand(["sh", "-c", "exit 137"], {})).outcome).toBe("unknown");
    expect((await sendByCommand([process.execPath, "-e", "null.sent"], {})).outcome).toBe("unknown");
    expect((await sendByCommand(["sleep", "60"], {}, { timeoutMs: 100 })).outcome).toBe("unknown");
  });
});
