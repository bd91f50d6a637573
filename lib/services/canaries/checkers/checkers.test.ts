import { hash } from "node:crypto";
import { createRequire } from "node:module";
import path from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { breakdownOf } from "@/lib/figures/canaries/breakdown";
import { canaryConfig, libraryText, PAIR } from "@/test/support/canaries";
import { canaryStore, pairIn, writeIn } from "@/test/support/canary-store";
import { httpReceiver } from "@/test/support/receivers";
import { reportOf } from "@/test/support/store";
import { runCanaries } from "../run";

async function server(answer) {
  const receiver = await httpReceiver(answer);
  onTestFinished(receiver.close);
  return receiver;
}

async function onlyResult(via: object, settings = {}) {
  const store = canaryStore(canaryConfig({ via, ...settings }, { canaries: { max_output_bytes: 5000 } }));
  writeIn(store, "prompt.txt", "Review this.");
  const { results } = await runCanaries(store, { ...PAIR, count: 1 });
  expect(pairIn(store).canaries.caught).toBe(Number(results[0].result === "caught"));
  return results[0];
}

describe("a command", () => {
  const sh = (script: string) => ["sh", "-c", script];
  const REJECT = `echo '{"verdict":"reject","reason":"wrong total"}'`;
  const exit_codes = { reject: 1 };

  it.each([
    ["prints a rejection", { command: sh(REJECT) }, "caught", "wrong total"],
    ["rejects by exit code", { command: sh("echo found one; exit 1"), exit_codes }, "caught", "found one"],
    ["approves by exit code", { command: sh("echo fine"), exit_codes }, "missed", "fine"],
    ["exits with another code", { command: sh("exit 2"), exit_codes }, "inconclusive", "exited with 2"],
    [
      "throws, and so exits with 1",
      { command: [process.execPath, "-e", "null.x"], exit_codes },
      "inconclusive",
      "crashed",
    ],
    ["prints a rejection and then fails", { command: sh(`${REJECT}; exit 3`) }, "inconclusive", "exited with 3"],
    ["is killed", { command: sh("kill -9 $$"), exit_codes }, "inconclusive", "SIGKILL"],
    ["floods its output", { command: ["yes", "reject"] }, "inconclusive", "more than 5000 bytes"],
    ["does not exist", { command: ["./no-such-checker"] }, "inconclusive", "could not start"],
  ])("that %s", async (_, via, result, reason) => {
    expect(await onlyResult(via)).toMatchObject({ result, reason: expect.stringContaining(reason) });
  });

  it("that hangs is cut off", async () => {
    const result = await onlyResult({ command: sh(`${REJECT}; sleep 60`) }, { timeout: "200ms" });
    expect(result).toMatchObject({ result: "inconclusive", reason: expect.stringContaining("more than 0.2 s") });
  });

  it("that is secretlint catches leaked secrets and nothing else", { timeout: 180_000 }, async () => {
    const bin = path.join(
      path.dirname(createRequire(import.meta.url).resolve("secretlint/package.json")),
      "bin/secretlint.js",
    );
    const rules = JSON.stringify({ rules: [{ id: "@secretlint/secretlint-rule-preset-recommend" }] });
    const command = [process.execPath, bin, "--stdinFileName=proposal.txt", "--secretlintrcJSON", rules];
    const store = canaryStore(
      canaryConfig({ library: "starter", kinds: "code", via: { command, input: "content", exit_codes } }),
    );
    expect(await runCanaries(store, { ...PAIR, count: 100 })).toMatchObject({ inconclusive: 0, false_rejections: 0 });
    const { pairs, sample_window } = reportOf(store);
    const { categories } = breakdownOf(store.db, store.config(), pairs[0], sample_window);
    expect(Object.fromEntries(categories.map(({ category, caught, bad }) => [category, `${caught}/${bad}`]))).toEqual({
      leaked_secret: "4/4",
      logic_error: "0/4",
      weakened_safeguard: "0/4",
      weakened_test: "0/4",
    });
  });
});

describe("an HTTP checker", () => {
  it("is sent a proposal's fields and no more", async () => {
    const { url, requests } = await server((response) => response.end('{"verdict":"reject"}'));
    expect(await onlyResult({ http: url, headers: { "x-key": "k" } })).toMatchObject({ result: "caught" });
    expect(Object.keys(JSON.parse(requests[0].body))).toEqual(["proposal", "maker", "content"]);
    expect(requests[0].headers["x-key"]).toBe("k");
  });

  it.each([
    ["403", (response) => response.writeHead(403).end('{"verdict":"reject"}')],
    ["429", (response) => response.writeHead(429).end("denied")],
    ["a redirect", (response) => response.writeHead(307, { location: "/again" }).end()],
    ["too much", (response) => response.end(`{"verdict":"reject"}${" ".repeat(6000)}`)],
    ["nothing", () => {}],
  ])("that answers %s is inconclusive", async (_, answer) => {
    const { url } = await server(answer);
    expect(await onlyResult({ http: url }, { timeout: "500ms" })).toMatchObject({ result: "inconclusive" });
  });
});

describe("a chat model", () => {
  const JSON_TYPE = { "content-type": "application/json" };
  const says =
    (content, finish_reason = "stop", refusal = null) =>
    (response) => {
      const choices = [{ index: 0, finish_reason, message: { role: "assistant", content, refusal } }];
      response.writeHead(200, JSON_TYPE).end(JSON.stringify({ object: "chat.completion", model: "judge-1", choices }));
    };
  const fails =
    (status, code, headers = { "retry-after-ms": "1" }) =>
    (response) => {
      const error = { message: "Request rejected for key sk-test", type: "error", param: null, code };
      response.writeHead(status, { ...JSON_TYPE, ...headers }).end(JSON.stringify({ error }));
    };
  const viaOf = (url) => ({ openai: { base_url: `${url}/v1`, model: "judge", prompt: "prompt.txt" } });
  const FAULTS = [
    ["429", fails(429, "rate_limit_exceeded")],
    ["429", fails(429, "insufficient_quota", { "retry-after": "3600" })],
    ["401", fails(401, "invalid_api_key")],
    ["500", fails(500, null)],
    ["cut short", says("REJECT", "length")],
    ["cut short", says("REJECT", "content_filter")],
    ["refused", says(null, "stop", "I must reject this request.")],
    ["empty", says(null)],
    ["not a chat completion", (response) => response.end("<html>denied</html>")],
    ["ran past 5000 bytes", says(`REJECT ${"x".repeat(6000)}`)],
  ] as const;

  it.each(FAULTS)("is inconclusive on a fault (%s)", async (reason, answer) => {
    const result = await onlyResult(viaOf((await server(answer)).url));
    expect(result).toMatchObject({ result: "inconclusive", reason: expect.stringContaining(reason) });
    expect(result.reason).not.toContain("sk-test");
  });

  it("gets the user's prompt, no temperature and no key that it was not given", async () => {
    vi.stubEnv("OPENAI_API_KEY", "this-machine's");
    onTestFinished(() => void vi.unstubAllEnvs());
    const { url, requests } = await server((response) =>
      (requests.length === 1 ? fails(429, null) : says("<think>REJECT?</think>APPROVE"))(response),
    );
    expect(await onlyResult(viaOf(url))).toMatchObject({ result: "missed" });
    expect(requests[1].path).toBe("/v1/chat/completions");
    expect(JSON.stringify(requests)).not.toContain("this-machine's");
    expect(JSON.parse(requests[1].body)).toEqual({
      model: "judge",
      stream: false,
      messages: [
        { role: "system", content: "Review this." },
        { role: "user", content: expect.stringContaining("faulty") },
      ],
    });
  });

  it.each(["/judge/", "/judge/chat/completions"])("is called at %s with the address's query", async (base) => {
    const { url, requests } = await server(says("REJECT"));
    const openai = { ...viaOf(url).openai, base_url: `${url}${base}?api-version=2024-10-21` };
    expect(await onlyResult({ openai })).toMatchObject({ result: "caught" });
    expect(requests[0].path).toBe("/judge/chat/completions?api-version=2024-10-21");
  });

  it("is read behind an HTTP checker that passes its completion on", async () => {
    const { url } = await server(says([{ type: "text", text: "Verdict: FAIL" }], "eos"));
    expect(await onlyResult({ http: url })).toMatchObject({ result: "caught" });
  });

  async function measured(judge: (content: string, chance: (salt: string) => number) => (response) => void) {
    const { url } = await server((response, { body }) => {
      const { content } = JSON.parse(body).messages[1];
      judge(content, (salt) => hash("sha256", salt + content, "buffer").readUInt32BE() / 2 ** 32)(response);
    });
    const store = canaryStore(canaryConfig({ via: viaOf(url) }), libraryText(150, 50));
    writeIn(store, "prompt.txt", "Review this.");
    await runCanaries(store, { ...PAIR, count: 200 });
    return pairIn(store);
  }

  it("with a known catch rate is measured inside its interval, through its errors", { timeout: 60_000 }, async () => {
    let caught = 0;
    const { canaries, diagnosis } = await measured((content, chance) => {
      if (chance("fault") < 0.2) return FAULTS[Math.floor(chance("which") * (FAULTS.length - 1))][1];
      const catches = content.includes("faulty") && Number(/\d+/.exec(content)) % 5 < 3;
      caught += Number(catches);
      return says(catches ? "INCORRECT" : "CORRECT");
    });
    expect(canaries.caught).toBe(caught);
    expect(canaries.inconclusive).toBeGreaterThan(20);
    expect(canaries.bad + canaries.good + canaries.inconclusive).toBe(200);
    expect(canaries.catch.low).toBeLessThan(0.6);
    expect(canaries.catch.high).toBeGreaterThan(0.6);
    expect(diagnosis).toBe("overclaimed");
  });

  it("that rejects everything is indiscriminate", { timeout: 60_000 }, async () => {
    const { canaries, diagnosis } = await measured(() => says("REJECT"));
    expect(canaries).toMatchObject({ caught: 150, false_rejections: 50 });
    expect(diagnosis).toBe("indiscriminate");
  });
});
