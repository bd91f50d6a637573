import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ROLES } from "@/lib/model/access";
import { openBundle } from "@/lib/services/bundle/read";
import { createKey, dissent, removeDir, serve, tempDir } from "./support/cli";
import { httpReceiver } from "./support/receivers";
import { PAGES, ROUTES } from "./support/routes";

/** Who may call each route, besides the owner. Written out, so that a new route must be placed here on purpose. */
const ALLOWED = {
  anyone: ["GET /api/health", "POST /api/v1/session"],
  owner: [
    "POST /api/v1/alerts/{id}/dismiss",
    "POST /api/v1/alerts/test",
    "POST /api/v1/canaries/drill",
    "POST /api/v1/canaries/pause",
    "POST /api/v1/canaries/promote",
    "POST /api/v1/canaries/resume",
    "POST /api/v1/canaries/run",
    "POST /api/v1/canaries/withdraw",
    "POST /api/v1/checkpoints",
    "POST /api/v1/defaults",
    "POST /api/v1/drafts/{id}/approve",
    "POST /api/v1/drafts/{id}/edit",
    "POST /api/v1/drafts/{id}/reject",
    "POST /api/v1/freeze",
    "POST /api/v1/holds",
    "POST /api/v1/imports/{id}/dismiss",
    "POST /api/v1/imports/{id}/preview",
    "POST /api/v1/imports/{id}/remap/preview",
    "POST /api/v1/imports/{id}/remap",
    "POST /api/v1/imports/{id}/retract",
    "POST /api/v1/imports/{id}/retry",
    "POST /api/v1/invitations/{id}/confirm",
    "POST /api/v1/invitations/{id}/revoke",
    "POST /api/v1/invitations",
    "POST /api/v1/keys/{id}/confirm",
    "POST /api/v1/keys/{id}/revoke",
    "POST /api/v1/keys/{id}/rotate",
    "POST /api/v1/keys",
    "POST /api/v1/pairs/accept-rate",
    "POST /api/v1/judges",
    "POST /api/v1/pairs/setup",
    "POST /api/v1/review/answers",
    "POST /api/v1/review/sign-off",
    "POST /api/v1/sends/by-hand",
    "POST /api/v1/session/end-others",
    "POST /api/v1/sources/keep",
    "POST /api/v1/sources/remap",
    "POST /api/v1/uploads/{id}/import",
    "POST /api/v1/uploads/{id}/preview",
    "DELETE /api/v1/uploads/{id}",
    "POST /api/v1/uploads",
    "POST /api/v1/verification",
  ],
  auditor: [
    "GET /api/v1/alerts/{id}",
    "GET /api/v1/alerts",
    "GET /api/v1/bundle",
    "GET /api/v1/canaries",
    "GET /api/v1/checkpoints",
    "GET /api/v1/compare",
    "GET /api/v1/drafts/{id}/attachments/{index}",
    "GET /api/v1/events/{seq}",
    "GET /api/v1/events/count",
    "GET /api/v1/events/export",
    "GET /api/v1/events",
    "GET /api/v1/events/sample",
    "GET /api/v1/events/story",
    "GET /api/v1/holds",
    "GET /api/v1/imports/{id}",
    "GET /api/v1/imports",
    "GET /api/v1/invitations",
    "GET /api/v1/keys",
    "GET /api/v1/misses",
    "GET /api/v1/report",
    "GET /api/v1/review/markdown",
    "GET /api/v1/review",
    "GET /api/v1/sources",
    "GET /metrics",
  ],
  writer: [
    "POST /api/v1/canaries/dropped",
    "POST /api/v1/canaries/next",
    "POST /api/v1/events",
    "POST /api/v1/opa/logs",
    "POST /v1/logs",
  ],
  agent: [
    "GET /api/v1/keys/self",
    "POST /api/v1/drafts/{id}/send",
    "POST /api/v1/drafts/{id}/withdraw",
    "GET /api/v1/drafts/{id}",
    "POST /api/v1/drafts",
    "POST /api/v1/redeem",
    "POST /api/v1/send",
  ],
  labeller: ["POST /api/v1/labels"],
  "auditor labeller": ["DELETE /api/v1/session", "POST /api/v1/session/renew", "GET /api/v1/spot-checks"],
  "agent auditor": ["GET /api/v1/drafts", "GET /api/v1/freeze"],
};

const TABLE = Object.entries(ALLOWED).flatMap(([roles, routes]) => routes.map((route) => [route, roles.split(" ")]));
const MAKER = "maker-that-only-readers-may-see";
const SECRETS = [
  "smtp-password-0001",
  "hook-path-0002",
  "whsec_c2lnbmluZy1zZWNyZXQtMDAwMy0wMDAzLTAwMDM=",
  "bot-token-0004",
];
const CONFIG = `
public_url: https://dissent.example.com
gate:
  transports:
    email: {smtp: "smtp://me:${SECRETS[0]}@127.0.0.1:PORT", from: me@example.com}
alerts:
  channels:
    - {webhook: "http://127.0.0.1:PORT/${SECRETS[1]}", secret: "${SECRETS[2]}"}
pairs:
  - maker: ${MAKER}
    checker: judge
    canaries: {via: {http: "http://127.0.0.1:PORT/", headers: {authorization: ${SECRETS[3]}}}}
`;

const dir = tempDir();
const keys = {};
let server;
let failing;

beforeAll(async () => {
  failing = await httpReceiver((response) => response.writeHead(500).end());
  writeFileSync(path.join(dir, "dissent.yaml"), CONFIG.replaceAll("PORT", new URL(failing.url).port));
  await dissent(dir, ["ingest", "-"], {
    input: JSON.stringify({ at: new Date(), maker: MAKER, checker: "judge", verdict: "reject" }),
  });
  for (const role of ROLES) keys[role] = await createKey(dir, role);
  server = await serve(dir);
});
afterAll(async () => {
  await server.stop();
  await failing.close();
  removeDir(dir);
});

const bearer = (role) => (role ? { authorization: `Bearer ${keys[role]}` } : {});

/** With a body that no route accepts, so that getting past the door changes little. */
async function call(route, headers) {
  const [method, url] = route.replace(/\{\w+\}/g, "0").split(" ");
  const response = await fetch(server.url + url, {
    method,
    headers,
    body: method === "POST" ? "[1]" : undefined,
    redirect: "manual",
  });
  return { status: response.status, headers: response.headers, text: await response.text() };
}

async function signIn(link, headers = {}) {
  const body = JSON.stringify({ token: new URL(link).searchParams.get("token") });
  return fetch(`${server.url}/api/v1/session`, { method: "POST", body, headers });
}

describe("every route", () => {
  test("is in the table, and there are no server actions", () => {
    expect(ROUTES.map(({ method, path }) => `${method} ${path}`).sort()).toEqual(TABLE.map(([route]) => route).sort());
    const manifest = JSON.parse(
      readFileSync(new URL("../.next/server/server-reference-manifest.json", import.meta.url), "utf8"),
    );
    expect([manifest.node, manifest.edge]).toEqual([{}, {}]);
  });

  test.each(TABLE)("%s admits %j and the owner, and nobody else", async (route, roles) => {
    for (const role of [undefined, ...ROLES]) {
      const { status } = await call(route, bearer(role));
      const mayCall = role === "owner" || roles.includes(role) || roles.includes("anyone");
      const outcome = [401, 403, 500].includes(status) ? status : "admitted";
      expect(outcome, `as ${role}`).toBe(mayCall ? "admitted" : role ? 403 : 401);
    }
  });
});

test.each(PAGES.filter((page) => page !== "/login"))(
  "the page %s is for the owner and auditors alone, or for labellers too if it is the spot checks",
  async (page) => {
    for (const role of [undefined, ...ROLES]) {
      // A request for a page's data alone, as the router makes, skips its layout.
      for (const asked of [{}, { rsc: "1" }]) {
        const { status, headers, text } = await call(`GET ${page}?_rsc`, { ...bearer(role), ...asked });
        const to = role === "labeller" ? "/spot-checks" : "/login";
        const isSentAway =
          headers.get("location")?.split("?")[0] === to || text.includes(`NEXT_REDIRECT;replace;${to}`);
        const mayRead = role === "owner" || role === "auditor";
        expect(isSentAway, `as ${role}`).toBe(!mayRead && page !== to);
        expect(status).toBeLessThan(500);
        if (!mayRead) expect(text).not.toMatch(new RegExp(`${MAKER}|"/inbox.?":`));
      }
    }
  },
);

test("a cookie changes nothing, whatever origin is claimed for it", async () => {
  const { login } = (await dissent(dir, ["login"])).json;
  expect((await signIn(login, { origin: "http://127.0.0.1:1" })).status).toBe(403);
  const response = await signIn(login, { origin: "https://dissent.example.com" });
  expect(response.headers.get("set-cookie")).toMatch(/Secure; HttpOnly; SameSite=lax/i);
  const cookie = response.headers.get("set-cookie").split(";")[0];
  const own = { cookie, origin: server.url, "sec-fetch-site": "same-origin" };
  for (const [route, roles] of TABLE.filter(([route]) => !route.startsWith("GET"))) {
    if (!roles.includes("anyone")) expect((await call(route, own)).status, route).toBe(403);
  }
  expect((await call("GET /api/v1/keys", own)).status).toBe(200);
  const { session } = await response.json();
  expect((await call("POST /api/v1/checkpoints", { "x-dissent-session": session })).status).toBe(200);
  expect((await signIn(login)).status).toBe(401);
});

test("only its own host names are answered", async () => {
  const statusFor = (host) =>
    new Promise((resolve, reject) => {
      request(`${server.url}/login`, { headers: { host } }, (response) => resolve(response.resume().statusCode))
        .on("error", reject)
        .end();
    });
  const hosts = [
    "localhost:1",
    "[::1]:1",
    "dissent.example.com",
    "rebound.example",
    "dissent.example.com.rebound.example",
  ];
  expect(await Promise.all(hosts.map(statusFor))).toEqual([200, 200, 200, 421, 421]);
});

test("every script on a page carries that response's nonce", async () => {
  const { headers, text } = await call("GET /", bearer("owner"));
  const [, nonce] = /script-src 'nonce-([^']+)'/.exec(headers.get("content-security-policy"));
  const scripts = text.match(/<script[^>]*>/g);
  expect(scripts.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
  expect(headers.get("cache-control")).toContain("no-store");
});

test("no secret is in any page, answer, bundle or log", async () => {
  await fetch(`${server.url}/api/v1/alerts/test`, { method: "POST", headers: bearer("owner") });
  await dissent(dir, ["canary", "run", "--maker", MAKER, "--checker", "judge", "--count", "1"]);
  expect(failing.requests.length).toBeGreaterThan(1);

  const query = `?maker=${MAKER}&checker=judge`;
  const reads = [
    ...PAGES.map((page) => `GET ${page}${query}`),
    ...TABLE.map(([route]) => route).filter((route) => route.startsWith("GET")),
  ];
  const seen = [server.stderr()];
  for (const route of reads) seen.push((await call(route, bearer("owner"))).text);
  await dissent(dir, ["export", "--out", path.join(dir, "bundle.zip")]);
  const bundle = await openBundle(path.join(dir, "bundle.zip"));
  for (const name of bundle.names) seen.push(await bundle.text(name));
  bundle.close();
  expect(seen.join()).toContain(MAKER);
  expect([...SECRETS, ...Object.values(keys)].filter((secret) => seen.join().includes(secret))).toEqual([]);
});

test("wrong keys are soon refused outright, while a right one still works", async () => {
  const statuses = [];
  for (let attempt = 0; attempt < 25; attempt++)
    statuses.push((await call("GET /api/v1/report", { authorization: "Bearer wrong" })).status);
  expect(new Set(statuses)).toEqual(new Set([401, 429]));
  expect((await call("GET /api/v1/report", bearer("auditor"))).status).toBe(200);
});
