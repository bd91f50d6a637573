import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { brotliCompressSync, gzipSync } from "node:zlib";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { wholeText } from "@/lib/model/events/stored-text";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { createKey } from "@/lib/services/access/keys";
import { canaryStatusOf } from "@/lib/services/canaries/status";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { recentFaults } from "@/lib/services/judges/faults";
import { erase } from "@/lib/services/proof/erase";
import { openStore } from "@/lib/store/store";
import { MODEL_REPLIES } from "@/test/support/model-apis";
import { reportOf, tempStore } from "@/test/support/store";
import { judgeRelay } from "./judges";

const UPSTREAM_KEY = "sk-upstream-0123456789";
const PAIR = { maker: "drafter", checker: "reviewer" };
const PROMPT = "Review this. <draft>Refund 40 euros.</draft>";
const JSON_TYPE = { "content-type": "application/json" };
const SSE_TYPE = { "content-type": "text/event-stream" };

async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const says =
  (text, api = "messages") =>
  (response) =>
    response.writeHead(200, JSON_TYPE).end(JSON.stringify(MODEL_REPLIES[api].whole(text)));

/** An upstream that answers with `site.answer`, and Dissent's relay before it. */
async function relaySite({ judge = {}, pairs = [] } = {}) {
  const received = [];
  const upstream = await listen(async (incoming, response) => {
    received.push({ url: incoming.url, headers: incoming.headers, body: String(await buffer(incoming)) });
    site.answer(response, incoming);
  });
  const settings = {
    upstream,
    api_key: UPSTREAM_KEY,
    maker: "drafter",
    proposal: { between: ["<draft>", "</draft>"] },
  };
  const store = tempStore(JSON.stringify({ judges: { reviewer: { ...settings, ...judge } }, pairs }));
  const relay = judgeRelay(store);
  onTestFinished(relay.flush);
  const url = await listen(relay.answer);
  const keyFor = (more) => createKey(store.db, { role: "writer", name: "app", ...more }, Date.now()).key;
  const key = keyFor({ checkers: ["reviewer"] });
  const ledger = () => store.db.$client.prepare("SELECT leaf, text FROM ledger").all();
  const stored = () =>
    ledger().flatMap(({ leaf, text }) =>
      verdictEvent.is(JSON.parse(leaf))
        ? { ...JSON.parse(leaf).data, ...JSON.parse(wholeText({ leaf, text }) ?? "{}") }
        : [],
    );
  const site = {
    ...{ store, received, key, keyFor, ledger, stored, url },
    answer: says("APPROVE"),
    direct: { base: upstream, apiKey: UPSTREAM_KEY },
    relayed: { base: `${url}/judge/reviewer`, apiKey: key },
    logged: () => relay.flush().then(stored),
    open({ path = "/judge/reviewer/v1/messages", headers = {}, content = PROMPT, ...more } = {}) {
      const sending = request(url, { method: "POST", path, headers: { "x-api-key": key, ...headers } });
      sending.end(JSON.stringify({ model: "m", messages: [{ role: "user", content }], ...more }));
      return once(sending, "response").then(([response]) => response);
    },
    async post(options) {
      const response = await site.open(options);
      return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
    },
  };
  return site;
}

const messages = [{ role: "user", content: PROMPT }];
const openai = ({ base, ...options }) => new OpenAI({ baseURL: `${base}/v1`, maxRetries: 0, ...options });
const SDK_CALLS = {
  messages: ({ base, ...options }, stream = false) =>
    new Anthropic({ baseURL: base, maxRetries: 0, ...options }).messages.create({
      model: "m",
      max_tokens: 9,
      messages,
      stream,
    }),
  chat: (to, stream = false) => openai(to).chat.completions.create({ model: "m", messages, stream }),
  responses: (to, stream = false) => openai(to).responses.create({ model: "m", input: PROMPT, stream }),
};

describe.each(Object.entries(SDK_CALLS))("the official SDK, calling %s", (api, call) => {
  const { whole, events } = MODEL_REPLIES[api];
  const bothWays = async (site, run) => [await run(site.direct), await run(site.relayed)];
  // Anthropic's SDK adds the path that it called to the message.
  const failureOf = ({ constructor: { name }, status, message, error }) => ({
    name,
    status,
    error,
    message: message.replace("/judge/reviewer/v1", "/v1"),
  });

  test("sends and gets the same bytes and headers, and its verdict is logged", async () => {
    const site = await relaySite();
    const body = JSON.stringify(whole("REJECT"), null, 3);
    const headers = { ...JSON_TYPE, date: "then", "request-id": "r1", "content-encoding": "gzip" };
    site.answer = (response) => response.writeHead(200, headers).end(gzipSync(body));
    const [direct, relayed] = await bothWays(site, async (to) => {
      const response = await call(to).asResponse();
      return [response.status, [...response.headers], await response.text()];
    });
    expect(relayed).toEqual(direct);
    expect(relayed[2]).toBe(body);
    const sent = site.received.map(
      ({ headers: { "accept-language": _, "sec-fetch-mode": __, ...headers }, ...rest }) => ({
        ...rest,
        headers,
      }),
    );
    expect(sent[1]).toEqual(sent[0]);
    const logged = { ...PAIR, verdict: "reject", content: "Refund 40 euros.", checker_model: whole("").model };
    expect(await site.logged()).toMatchObject([{ ...logged, latency_ms: expect.any(Number) }]);
  });

  test("gets each part of a stream before the upstream sends the next", async () => {
    const site = await relaySite();
    let upstream;
    site.answer = (response) => {
      upstream = response.writeHead(200, SSE_TYPE);
      response.flushHeaders();
    };
    const reader = (await call(site.relayed, true).asResponse()).body.getReader();
    for (const event of events("APPROVE")) {
      upstream.write(event);
      expect(Buffer.from((await reader.read()).value).toString()).toBe(event);
    }
    upstream.end();
    expect((await reader.read()).done).toBe(true);
    expect(await site.logged()).toMatchObject([{ verdict: "approve" }]);
  });

  test("meets the same error, and the same cut in a stream, and both are logged as errors", async () => {
    const site = await relaySite();
    const error = { type: "authentication_error", message: `Bad key ${UPSTREAM_KEY}` };
    site.answer = (response) => response.writeHead(401, JSON_TYPE).end(JSON.stringify({ type: "error", error }));
    const refused = await bothWays(site, (to) => call(to).catch(failureOf));
    expect(refused).toEqual([refused[0], { ...refused[0], status: 401 }]);

    site.answer = (response) =>
      response.writeHead(200, SSE_TYPE).write(events("APPROVE").slice(0, -1).join(""), () => response.socket.end());
    const cut = await bothWays(site, async (to) => {
      const seen = [];
      try {
        for await (const event of await call(to, true)) seen.push(event);
      } catch (error) {
        return { seen, ...failureOf(error) };
      }
    });
    expect(cut).toEqual([cut[0], { ...cut[0], message: expect.stringMatching(/terminated|Connection error/) }]);
    expect(await site.logged()).toMatchObject([
      { verdict: "error", reason: "The server answered 401 (authentication_error)." },
      { verdict: "error", reason: "The upstream broke off its reply." },
    ]);
    expect(JSON.stringify(site.ledger())).not.toContain(UPSTREAM_KEY);
  });

  test("logs one verdict for a judgement that it retries, whether that ends well or not", async () => {
    const site = await relaySite();
    const busy = (response) => response.writeHead(529, { "retry-after-ms": "1" }).end();
    site.answer = (response) => (site.received.length === 3 ? says("APPROVE", api) : busy)(response);
    await call({ ...site.relayed, maxRetries: 2 });
    await expect(call({ ...site.relayed, maxRetries: 2 })).rejects.toMatchObject({ status: 529 });
    expect(site.received).toHaveLength(6);
    expect(await site.logged()).toMatchObject([{ verdict: "approve" }, { verdict: "error" }]);
  });

  test("shows Dissent's own refusals as its own kinds of error", async () => {
    const site = await relaySite();
    const refusal = (to) => call({ ...site.relayed, ...to }).catch(failureOf);
    const saying = (name, words) => ({ name, message: expect.stringContaining(words) });
    const other = site.keyFor({ name: "other", checkers: ["another"] });
    expect(await refusal({ apiKey: UPSTREAM_KEY })).toMatchObject(saying("AuthenticationError", "dissent keys create"));
    expect(await refusal({ apiKey: other })).toMatchObject(saying("PermissionDeniedError", "This key is limited"));
    const agent = site.keyFor({ name: "agent", role: "agent" });
    expect(await refusal({ apiKey: agent })).toMatchObject(saying("PermissionDeniedError", "a writer key"));
    const unknown = { apiKey: other, base: `${site.url}/judge/another` };
    expect(await refusal(unknown)).toMatchObject(saying("NotFoundError", "There is no judge"));
    expect([site.received, await site.logged()]).toEqual([[], []]);
  });
});

test("only the API's own path and headers go upstream, and a redirect is not handed on", async () => {
  const site = await relaySite();
  for (const path of ["v1/messages/../files", "v1/files", "/v1/messages", "v1/v1/responses"]) {
    expect((await site.post({ path: `/judge/reviewer/${path}` })).status).toBe(404);
  }
  const headers = {
    cookie: "session=1",
    authorization: "Bearer other",
    "x-forwarded-host": "a.test",
    "anthropic-beta": "b",
  };
  site.answer = (response) => response.writeHead(307, { location: "/elsewhere" }).end();
  const answer = await site.post({ path: "/judge/reviewer/v1/messages?beta=true", headers });
  expect([answer.status, answer.headers.location]).toEqual([502, undefined]);
  expect(site.received).toMatchObject([{ url: "/v1/messages?beta=true", headers: { "x-api-key": UPSTREAM_KEY } }]);
  expect(Object.keys(headers).filter((name) => name in site.received[0].headers)).toEqual(["anthropic-beta"]);
  expect(JSON.stringify(site.received)).not.toContain(site.key);
});

test("an upstream that drops the connection is a 502 and an error", async () => {
  const site = await relaySite();
  site.answer = (response) => response.destroy();
  expect((await site.post()).status).toBe(502);
  expect(await site.logged()).toMatchObject([{ verdict: "error", reason: expect.stringContaining("ECONNRESET") }]);
});

test("a compressed reply stays compressed, and the upstream's key in it is not stored", async () => {
  const site = await relaySite();
  const body = brotliCompressSync(JSON.stringify(MODEL_REPLIES.messages.whole(`Hard to say, ${UPSTREAM_KEY}`)));
  site.answer = (response) => response.writeHead(200, { "content-encoding": "br" }).end(body);
  expect((await site.post({ headers: { "accept-encoding": "zstd, br" } })).body).toEqual(body);
  expect(site.received[0].headers["accept-encoding"]).toBe("br");
  expect(await site.logged()).toMatchObject([{ verdict: "error", reason: expect.stringContaining("say, (hidden)") }]);
  expect(JSON.stringify(site.ledger())).not.toContain(UPSTREAM_KEY);
});

test("a caller that stops reading holds the upstream back, and one that goes cancels it", async () => {
  const site = await relaySite();
  const chunk = Buffer.alloc(1024 * 1024, ":\n");
  let [written, stalled, closed] = [0];
  site.answer = (response) => {
    closed = once(response.writeHead(200, SSE_TYPE), "close");
    stalled = (async () => {
      const drained = () => once(response, "drain", { signal: AbortSignal.timeout(300) }).catch(() => false);
      while (++written < 200 && (response.write(chunk) || (await drained())));
    })();
  };
  const response = await site.open();
  await stalled;
  expect(written).toBeLessThan(50);
  response.destroy();
  await closed;
  expect(await site.logged()).toMatchObject([{ verdict: "error", reason: expect.stringContaining("hung up") }]);
});

test("bodies too large to copy are relayed whole, and noted for the alert", async () => {
  const site = await relaySite();
  const large = "a".repeat(9 * 1024 * 1024);
  site.answer = says(large);
  expect((await site.post({ content: large })).body.length).toBeGreaterThan(large.length);
  expect(site.received[0].body.length).toBeGreaterThan(large.length);
  expect(await site.logged()).toMatchObject([{ verdict: "error" }]);
  expect(recentFaults(site.store.db, Date.now())).toMatchObject([{ checker: "reviewer", calls: 1 }]);
});

test("the x-dissent headers are logged, and one that cannot be read costs only itself", async () => {
  const site = await relaySite();
  await site.post({ headers: { "x-dissent-maker": "bot", "x-dissent-proposal": "p1", "x-dissent-tags": "a=1, b=2" } });
  await site.post({ headers: { "x-dissent-tags": '{"a":"x,y=z"}' } });
  await site.post({ headers: { "x-dissent-tags": "refund" } });
  expect(await site.logged()).toMatchObject([
    { maker: "bot", proposal: "p1", tags: { a: "1", b: "2" } },
    { tags: { a: "x,y=z" } },
    { verdict: "approve" },
  ]);
  expect(recentFaults(site.store.db, Date.now())).toMatchObject([{ why: expect.stringContaining("x-dissent-tags") }]);
});

test("a prompt without the markers is noted for the alert, and empty work is not", async () => {
  const site = await relaySite();
  await site.post({ content: "Review this. <draft></draft>" });
  await site.post({ content: "Review this. <text>Hello</text>" });
  expect(await site.logged()).toMatchObject([{ verdict: "approve" }, { verdict: "approve" }]);
  expect(recentFaults(site.store.db, Date.now())).toMatchObject([
    { calls: 1, why: expect.stringContaining("<draft>") },
  ]);
});

test("a locked or failing store costs no answer, and the call is logged once it takes writes", async () => {
  const site = await relaySite();
  const other = openStore({ data: site.store.dir });
  onTestFinished(() => other.close());
  other.db.$client.exec("BEGIN IMMEDIATE");
  expect((await site.post()).status).toBe(200);
  const complaint = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => complaint.mockRestore());
  other.db.$client.exec("CREATE TRIGGER jam BEFORE INSERT ON ledger BEGIN SELECT RAISE(ABORT, 'jammed'); END; COMMIT");
  expect((await site.post()).status).toBe(200);
  const faults = () => recentFaults(site.store.db, Date.now());
  await expect.poll(faults, { timeout: 10_000 }).toMatchObject([{ why: expect.stringContaining("jammed") }]);
  other.db.$client.exec("DROP TRIGGER jam");
  await expect.poll(site.stored, { timeout: 10_000 }).toHaveLength(2);
});

test("a new key's first call counts, and does not let that key log verdicts for the pair", async () => {
  const site = await relaySite();
  const row = (verdict) => [{ at: new Date().toISOString(), ...PAIR, verdict }];
  await ingestRows(site.store, row("reject"));
  await site.post();
  await site.logged();
  await ingestRows(site.store, row("approve"), { key: "app", via: "request" });
  expect(site.stored()).toHaveLength(3);
  expect(reportOf(site.store).pairs[0].verdicts).toMatchObject({ decided: 2, disagreed: 1 });
});

test("only a pair with replays keeps requests: the first 20, with no key, until they are erased", async () => {
  const site = await relaySite({ pairs: [{ ...PAIR, canaries: { via: "replay" } }] });
  await site.post({ headers: { "x-dissent-maker": "another" } });
  for (let call = 0; call < 25; call++) await site.post({ headers: { "anthropic-version": "v" } });
  const kept = () => site.stored().filter(({ request }) => request);
  await site.logged();
  const request = {
    api: "messages",
    key_header: "x-api-key",
    headers: { "anthropic-version": "v" },
    body: { messages },
  };
  expect(kept()).toMatchObject(Array(20).fill({ ...PAIR, request }));
  expect(JSON.stringify(site.ledger())).not.toMatch(new RegExp(`${UPSTREAM_KEY}|${site.key}`));
  erase(site.store, { proposal: kept()[0].proposal }, Date.now());
  expect(kept()).toHaveLength(19);
  erase(site.store, { before: Date.now() + 1 }, Date.now());
  expect(site.store.db.$client.serialize().includes("Refund 40")).toBe(false);
});

test("each new model keeps its first requests up to a daily limit, and a known one keeps three", async () => {
  const site = await relaySite({ pairs: [{ ...PAIR, canaries: { via: "replay" } }] });
  onTestFinished(() => void vi.useRealTimers());
  const kept = async () => (await site.logged()).filter(({ request }) => request).length;
  async function keptOf(model) {
    const before = await kept();
    const reply = JSON.stringify({ ...MODEL_REPLIES.messages.whole("APPROVE"), model });
    site.answer = (response) => response.writeHead(200, JSON_TYPE).end(reply);
    for (let call = 0; call < 21; call++) await site.post();
    return (await kept()) - before;
  }
  const counts = [];
  for (const model of ["a", "b", "c", "d", "e"]) counts.push(await keptOf(model));
  expect(counts).toEqual([20, 20, 20, 12, 3]);
  vi.setSystemTime(Date.now() + 2 * DAY_MS);
  expect([await keptOf("a"), await keptOf("e")]).toEqual([3, 17]);
});

test("where wrong markers leave nothing to replay, the reason names them, and an erasure is told apart", async () => {
  const site = await relaySite({ pairs: [{ ...PAIR, canaries: { via: "replay" } }] });
  const problemAfter = async (content, erases = false) => {
    for (let call = 0; call < 20; call++) await site.post({ content });
    await site.logged();
    if (erases) erase(site.store, { before: Date.now() + 1 }, Date.now());
    return canaryStatusOf(site.store, site.store.config(), PAIR, Date.now()).problem;
  };
  expect(await problemAfter("Review this. <work>Refund 40 euros.</work>")).toContain(
    "markers are <draft> and </draft>",
  );
  expect(await problemAfter(PROMPT, true)).toContain("They were erased");
});

test("an edited prompt starts a stint, and a prompt with each customer's question does not", async () => {
  const site = await relaySite();
  const start = Date.UTC(2026, 5, 1, 12);
  onTestFinished(() => void vi.useRealTimers());
  async function day(number, rules) {
    vi.useFakeTimers({ toFake: ["Date"], now: start + number * DAY_MS });
    for (let n = 0; n < 22; n++) {
      const content = `${rules}\nToday is ${new Date().toISOString()}.\nAsked: Where is ${number}/${n}?\n<draft>${n}</draft>`;
      await site.post({ content });
    }
    await site.logged();
    return reportOf(site.store).pairs[0].current;
  }
  await day(0, "Reject rude replies.");
  expect(await day(1, "Reject rude replies.")).toMatchObject({ since: null });
  expect(await day(2, "Reject only very rude replies.")).toMatchObject({ since: "2026-06-03", cause: "version" });
  expect(new Set(site.stored().map((one) => one.checker_version)).size).toBe(2);
});
