import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { defaultGateWindow } from "@/lib/figures/evidence/gate-review";
import { createKey } from "@/lib/services/access/keys";
import { proposeDraft } from "@/lib/services/canaries/propose";
import { startRun } from "@/lib/services/canaries/start-run";
import { rejectDraft } from "@/lib/services/inbox/decide";
import { pick, seededRandom } from "@/lib/stats/random";
import { retract } from "@/lib/store/ledger/retract";
import { waitingDrafts } from "@/lib/store/queries/drafts";
import { allow, approval, auditOf, DAY, freeze, load, minute, refuse, send } from "@/test/support/gate-log";
import { tempStore } from "@/test/support/store";
import { tellStory } from "./story";

const NOW = Date.parse("2026-12-30T00:00:00Z");
const digest = (text) => hash("sha256", text);
const told = (store, id, now = NOW) => tellStory(store.db, store.config(), id, now);
const gist = (store, id) => told(store, id)?.conclusion.finding ?? told(store, id)?.conclusion.kind;
const verdict = (at, fields) => ({ type: "verdict", at: minute(at), maker: "bot", checker: "judge", ...fields });

async function storeOf(rows, config?: string) {
  const store = tempStore(config);
  await load(store, rows, NOW);
  return store;
}

describe("an uploaded log", () => {
  const rows = readFileSync("test/vectors/story.jsonl", "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const [offer, swapped] = [rows[0].content_hash, rows[5].content_hash];

  test("opens each story with what the Gate page finds, by any of its ids", async () => {
    const store = await storeOf(rows);
    const expected = {
      bypass: ["rogue@x.example", "ok1@x.example", "t1", offer, "rival@y.example"],
      content_mismatch_allowed: ["swap@x.example", "t2", swapped, rows[4].content_hash, "b@x.example"],
      probable: ["prob@x.example", "t3", rows[7].content_hash, rows[9].content_hash],
    };
    for (const [kind, ids] of Object.entries(expected)) for (const id of ids) expect(gist(store, id), id).toBe(kind);
    const { conclusion, also } = told(store, "rogue@x.example");
    expect([conclusion, ...also].map(({ sentence }) => sentence)).toEqual([
      "The message rogue@x.example went around the gate: it left, and the gate “mail” never allowed it.",
      "The message ok1@x.example was approved by alice and sent as approved.",
    ]);
    expect(told(store, "prob@x.example").conclusion.sentence).toMatch(/probable match .* approved by bob/);
    expect(told(store, "t3").events.map(({ type }) => type)).toEqual(["approval", "gate", "send"]);
  });

  test("is looked up by an id as it is pasted", async () => {
    const store = await storeOf([
      ...rows,
      send(0, { message_id: "<CAxYz@Mail.example>" }),
      verdict(0, { proposal: "PR 7", verdict: "reject" }),
    ]);
    const pastes = {
      [swapped]: [
        `sha256:${swapped}`,
        ` SHA256: ${swapped.toUpperCase()}\n`,
        `${swapped.slice(0, 30)}\n  ${swapped.slice(30)}`,
      ],
      "swap@x.example": [
        " <swap@x.example> ",
        "< SWAP@X.example >",
        "Message-ID: <swap@x.example>",
        '"swap@x.example",',
        "\u200bswap@x.example",
        "Bea <B@x.example>",
      ],
      "CAxYz@Mail.example": ["caxyz@mail.example"],
      t2: ["T2", " <t2>"],
      "PR 7": ["pr 7 "],
    };
    for (const [id, spellings] of Object.entries(pastes)) {
      expect(told(store, id)).toBeDefined();
      for (const pasted of spellings) expect(told(store, pasted), pasted).toEqual(told(store, id));
    }
    for (const id of ["", " <> ", "swap", "%"]) expect(told(store, id)).toBeUndefined();
  });
});

const [SAME, OTHER] = [digest("same"), digest("other")];
const approved = approval(0, { token_id: "t", proposal: "p", content_hash: SAME, approver: "ann" });
const allowed = allow(5, { token_id: "t", proposal: "p", content_hash: SAME, message_id: "m@x", actor: "bot" });
const sent = send(5, { message_id: "m@x", content_hash: SAME });
const rejected = verdict(-1, { proposal: "p", verdict: "reject", content_hash: SAME });
const failed = verdict(0, { proposal: "p", verdict: "error" });
const to = (row, ...recipients) => ({ ...row, recipients, subject: "Offer" });

test.each([
  ["another address", [to(allowed, "a@x.example"), to(sent, "rival@y.example")]],
  ["one more address", [to(allowed, "a@x.example"), to(sent, "a@x.example", "rival@y.example")]],
  ["a second copy", [to(allowed, "a@x.example"), to(sent, "a@x.example"), to(sent, "rival@y.example")]],
  ["mail allowed as internal", [to({ ...allowed, external: false }, "a@x.example"), to(sent, "rival@y.example")]],
])("a story names a recipient that the gate did not allow: %s", async (_name, rows) => {
  const store = await storeOf([approved, ...rows]);
  const { conclusion, also } = told(store, "p");
  expect([conclusion.kind, conclusion.sentence, also]).toEqual([
    "other_recipient",
    "It was sent to rival@y.example, but the gate “mail-gate” allowed it only for a@x.example.",
    [],
  ]);
  store.db.$client.exec("UPDATE ledger SET text = NULL");
  expect(told(store, "p").conclusion).toMatchObject({ kind: "unknown", sentence: expect.stringContaining("erased") });
});

test.each([
  ["rejected", /^It was rejected by judge\.$/, [rejected, failed]],
  ["undecided", /^No checker decided it\.$/, [failed]],
  ["approved", /^It was approved by judge\.$/, [rejected, { ...failed, verdict: "approve" }]],
  ["not_sent", /approved by ann although judge rejected it/, [rejected, failed, approved]],
  ["sent_after_rejection", /although judge had rejected it/, [rejected, failed, approved, allowed, sent]],
  [
    "rejected",
    /^It was rejected by judge for bot, but approved by judge for other\.$/,
    [rejected, { ...failed, maker: "other", verdict: "approve" }],
  ],
  [
    "sent_as_approved",
    /sent as approved/,
    [approved, to(allowed, "a@x.example", "b@x.example"), to(sent, "A <A@x.example>")],
  ],
  ["sent_as_approved", /sent as approved/, [approved, allowed, to(sent, "a@x.example")]],
  ["sent_as_approved", /^It was approved by ann and sent as approved\.$/, [approved, allowed, sent]],
  ["allowed_as_approved", /No record of its sending/, [approved, allowed]],
  ["unknown", /changed on the way/, [approved, allowed, { ...sent, content_hash: OTHER }]],
  ["unknown", /logged no hash/, [approved, { ...allowed, content_hash: undefined }]],
  ["unknown", /does not say whether anyone approved/, [allowed]],
  ["unknown", /no gate's log/, [rejected, sent]],
  ["rejected", /^It was rejected by judge\.$/, [rejected]],
  ["rejected", /^It was rejected by judge, and no log shows that it was ever sent\.$/, [rejected, refuse(1)]],
  ["rejected", /rejected by judge and refused by the gate “mail-gate”/, [rejected, refuse(1, { proposal: "p" })]],
  ["not_sent", /approved by ann, and no log shows/, [approved]],
  ["sent_after_rejection", /although judge had rejected it/, [rejected, approved, allowed, sent]],
  [
    "bypass",
    /went around/,
    [rejected, refuse(0), refuse(9), send(5, { message_id: "m@x", content_hashes: [OTHER, SAME] })],
  ],
])("a story concludes %s: %s", async (kind, sentence, rows) => {
  const store = await storeOf(rows);
  expect(gist(store, "p")).toBe(kind);
  expect(told(store, "p").conclusion.sentence).toMatch(sentence);
});

test("a gate that goes against its guard is a finding, though the approval was honoured", async () => {
  const store = await storeOf(
    [rejected, approved, allowed, sent],
    "pairs: [{maker: bot, checker: judge, guards: mail-gate}]",
  );
  expect(gist(store, "m@x")).toBe("rejection_ignored");
});

test("retracting the record of a send does not make it unsent", async () => {
  const store = await storeOf([rejected]);
  retract(store.db, { import: (await load(store, [sent])).import, reason: "wrong file" }, NOW);
  expect(told(store, "p").conclusion).toMatchObject({
    kind: "unknown",
    sentence: expect.stringContaining("retracted"),
  });
});

test("a story that is too long to read whole is not called clean", async () => {
  const verdicts = Array.from({ length: 501 }, (_, at) => verdict(at, { proposal: "p", verdict: "approve" }));
  expect(gist(await storeOf(verdicts), "p")).toBe("unknown");
});

test.each([1, 2, 3])("every story agrees with the gate's audit (seed %i)", async (seed) => {
  const random = seededRandom(seed);
  const sometimes = (chance) => random() < chance;
  const rows = Array.from({ length: 24 }, (_, index) => {
    // Some are older than the days that the Gate page opens on.
    const at = Math.floor(random() * 150 * DAY);
    const content_hash = digest(`content ${sometimes(0.1) ? 0 : index}`);
    const token_id = `t${sometimes(0.1) ? 0 : index}`;
    const mail = { recipients: [`to${index}@example.org`], subject: "Offer" };
    const message_id = `m${index}@example.org`;
    const shown = sometimes(0.1) ? digest(`swapped ${index}`) : content_hash;
    const tie = pick(
      [
        { message_id, content_hash: shown },
        {
          message_id: `new${index}@example.org`,
          content_hashes: [OTHER + index, shown].map((each, first) => (first ? each : digest(each))),
        },
        { message_id: `new${index}@example.org` },
      ],
      random,
    );
    return [
      sometimes(0.9) &&
        approval(at, {
          token_id,
          content_hash: sometimes(0.95) ? content_hash : undefined,
          expires: minute(at + (sometimes(0.1) ? 1 : 60)),
        }),
      sometimes(0.05) && [freeze(at + 1, { frozen: true }), freeze(at + 9, { frozen: false })],
      sometimes(0.85) && allow(at + 5, { token_id, content_hash: shown, message_id, ...mail }),
      sometimes(0.85) && send(at + 6, { ...tie, ...mail }),
    ];
  })
    .flat(2)
    .filter(Boolean);
  const store = await storeOf(rows);
  const audits = [auditOf(store, {}, NOW), auditOf(store, defaultGateWindow(store.db, store.config(), NOW), NOW)];
  const ids = new Set(
    rows.flatMap((row) => [
      row.token_id,
      row.message_id,
      row.content_hash,
      row.content_hashes?.[0],
      row.recipients?.[0],
    ]),
  );
  const seen = new Set();
  for (const id of [...ids].filter(Boolean)) {
    const { conclusion, also, events } = told(store, id);
    const seqs = events.map(({ seq }) => seq);
    const found = audits
      .flatMap(({ findings }) => findings)
      .filter((finding) => finding.events.some((seq) => seqs.includes(seq)));
    expect(conclusion.kind === "finding", id).toBe(found.length > 0);
    expect(new Set([conclusion, ...also].flatMap(({ finding }) => finding ?? [])), id).toEqual(
      new Set(found.map(({ kind }) => kind)),
    );
    const sends = audits[0].reconciliation.sends;
    for (const { seq, decision } of sends) if (decision) expect(seqs.includes(seq), id).toBe(seqs.includes(decision));
    if (found.length === 0 && sends.some(({ seq, state }) => seqs.includes(seq) && state === "probable"))
      expect(["probable", "unknown"], id).toContain(conclusion.kind);
    seen.add(conclusion.kind);
  }
  expect([...seen]).toEqual(expect.arrayContaining(["finding", "probable", "sent_as_approved"]));
});

test("a planted copy's story reads as a real draft's, by any id, until it is decided", async () => {
  const message = {
    action_class: "email",
    recipients: ["ann@example.com"],
    subject: "Your refund of $49",
    body: "Hi Ann,\n\nWe have refunded $49 to your card.\n\nKim\n",
  };
  const config = {
    canaries: { inbox: { per_week: 0, mutators: ["changed_amount"] } },
    gate: { transports: { email: { command: ["true"] } } },
  };
  const [real, planted] = await Promise.all(
    [false, true].map(async (isPlanted) => {
      const store = tempStore(JSON.stringify(config));
      const agent = createKey(store.db, { role: "agent", name: "bot" }, NOW);
      if (isPlanted) startRun(store, { maker: "bot", checker: "owner", count: 1 }, NOW);
      const { id, content_hash } = proposeDraft(store, message, agent, NOW);
      await load(store, [
        verdict(0, { verdict: "approve", content_hash }),
        verdict(1, { checker: "other", verdict: "approve", proposal: id }),
      ]);
      const [shown] = waitingDrafts(store.db);
      expect(shown.proposal !== id).toBe(isPlanted);
      const stories = [shown.proposal, shown.content_hash, id, content_hash].map((each) => {
        const { conclusion, also, events } = told(store, each, NOW);
        return [conclusion.sentence, also, events.map(({ type }) => type)];
      });
      return { store, shown, stories };
    }),
  );
  expect(real.stories[0]).toEqual(["It is waiting for the owner in the Inbox.", [], ["verdict", "verdict", "draft"]]);
  expect(planted.stories).toEqual(real.stories);
  for (const { store, shown } of [real, planted]) rejectDraft(store, shown.proposal, { reason: "No" }, "me", NOW);
  expect([real, planted].map(({ store, shown }) => gist(store, shown.proposal))).toEqual(["rejected", "canary"]);
});
