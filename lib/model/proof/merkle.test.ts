import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { checkpointEvent } from "@/lib/model/events/ledger";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { checkpointIfDue, createCheckpoint, publicKeyOf } from "@/lib/services/proof/checkpoint";
import { inclusionProof } from "@/lib/services/proof/inclusion";
import { append } from "@/lib/store/ledger/append";
import { growTree, subtreesOf } from "@/lib/store/ledger/tree";
import { readEvents } from "@/lib/store/queries/events";
import { tempStore } from "@/test/support/store";
import { inclusionPath, rootFromPath, rootHash } from "./merkle";
import { isSignedBy, readCheckpoint, readVerifierKey } from "./signed-note";

// RFC 6962, section 2.1, word for word.
const sha256 = (...parts) => createHash("sha256").update(Buffer.concat(parts)).digest();
const largestPowerOfTwoBelow = (n, k = 1) => (k * 2 < n ? largestPowerOfTwoBelow(n, k * 2) : k);
function MTH(D) {
  if (D.length === 0) return sha256();
  if (D.length === 1) return sha256(Buffer.of(0), D[0]);
  const k = largestPowerOfTwoBelow(D.length);
  return sha256(Buffer.of(1), MTH(D.slice(0, k)), MTH(D.slice(k)));
}
function PATH(m, D) {
  if (D.length === 1) return [];
  const k = largestPowerOfTwoBelow(D.length);
  return m < k ? [...PATH(m, D.slice(0, k)), MTH(D.slice(k))] : [...PATH(m - k, D.slice(k)), MTH(D.slice(0, k))];
}

const NOW = Date.parse("2026-05-01T12:00:00Z");

function storeOf(size) {
  const store = tempStore();
  const event = (_, index) =>
    verdictEvent.create(NOW, { maker: "m", checker: "é", verdict: "approve", proposal: `p${index}` });
  append(store.db, Array.from({ length: size }, event), {}, NOW);
  return store;
}

const leavesOf = (db) =>
  db.$client
    .prepare("SELECT leaf FROM ledger ORDER BY seq")
    .pluck()
    .all()
    .map((leaf) => Buffer.from(leaf));

describe("the tree", () => {
  test("gives the RFC's root at every size, however much of it is stored", () => {
    const { db } = storeOf(140);
    const leaves = leavesOf(db);
    for (const stored of [0, 50, 140]) {
      while (growTree(db, stored, 16));
      for (let size = 0; size <= 140; size++)
        expect(rootHash(subtreesOf(db), size)).toEqual(MTH(leaves.slice(0, size)));
    }
  });

  test("gives the RFC's audit paths, which lead to the root from their own leaf alone", () => {
    const { db } = storeOf(140);
    const leaves = leavesOf(db);
    growTree(db, 140);
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 140 }), fc.nat(), (size, pick) => {
        const [index, D] = [pick % size, leaves.slice(0, size)];
        const path = inclusionPath(subtreesOf(db), index, size);
        expect(path).toEqual(PATH(index, D));
        expect(rootFromPath(MTH([D[index]]), index, size, path)).toEqual(MTH(D));
        expect(rootFromPath(MTH([Buffer.from("other")]), index, size, path)).not.toEqual(MTH(D));
      }),
      { numRuns: 200 },
    );
  });

  test("proves an event only once a checkpoint covers it, and not after it is changed", async () => {
    const { db } = storeOf(40);
    expect(inclusionProof(db, 7).inclusion).toBeNull();
    await createCheckpoint(db, { cause: "asked" }, NOW);
    expect(inclusionProof(db, 7).inclusion).toMatchObject({ index: 6, size: 40, holds: true });
    db.$client.exec(
      "DROP TRIGGER ledger_no_update; UPDATE ledger SET leaf = replace(leaf, 'approve', 'reject') WHERE seq = 7",
    );
    expect(inclusionProof(db, 7).inclusion.holds).toBe(false);
  });
});

describe("a checkpoint", () => {
  test("verifies with OpenSSL", async () => {
    const { db, dir } = storeOf(21);
    const { note } = await createCheckpoint(db, { cause: "asked" }, NOW);
    const [body, signatureLine] = note.split("\n\n");
    expect(body.split("\n").slice(1)).toEqual(["21", MTH(leavesOf(db).slice(0, 21)).toString("base64")]);

    const publicKey = Buffer.from(publicKeyOf(db).slice(-44), "base64").subarray(1);
    writeFileSync(
      path.join(dir, "key.der"),
      Buffer.concat([Buffer.from("302a300506032b6570032100", "hex"), publicKey]),
    );
    writeFileSync(path.join(dir, "signature"), Buffer.from(signatureLine.split(" ")[2], "base64").subarray(4));
    const verify = (text) => {
      writeFileSync(path.join(dir, "body"), text);
      const args = "pkeyutl -verify -pubin -keyform DER -inkey key.der -rawin -in body -sigfile signature";
      return execFileSync("openssl", args.split(" "), { cwd: dir, encoding: "utf8" });
    };
    expect(verify(`${body}\n`)).toMatch(/Verified Successfully/);
    expect(() => verify(`${body.replace("\n21\n", "\n20\n")}\n`)).toThrow();
  });

  test("is found in a saved message, and fits only its own key", async () => {
    const [{ db }, other] = [storeOf(3), storeOf(3)];
    const { note } = await createCheckpoint(db, { cause: "asked" }, NOW);
    const saved = `\uFEFFKeep this:\n\n  ${note.replaceAll("\n", "\n  ")}\nSent by Dissent`.replaceAll("\n", "\r\n");
    const signedBy = (store) => isSignedBy(readCheckpoint(saved, "mail"), readVerifierKey(publicKeyOf(store), "key"));
    expect([signedBy(db), signedBy(other.db)]).toEqual([true, false]);
    expect(readCheckpoint(JSON.stringify({ data: { note } }), "hook")).toEqual(readCheckpoint(saved, "mail"));
    expect(() => readCheckpoint("hello", "mail.txt")).toThrow("mail.txt holds no checkpoint");
    expect(() => readVerifierKey(publicKeyOf(db).replace("dissent", "other"), "--key")).toThrow(
      "--key is not a public key",
    );
  });

  test("is made daily, but not of a ledger that has been idle", async () => {
    const { db } = storeOf(3);
    const sizesAfter = async (days) => {
      await checkpointIfDue(db, NOW + days * DAY_MS);
      return readEvents(db, checkpointEvent).map(({ data }) => data.size);
    };
    expect([await sizesAfter(0.9), await sizesAfter(1), await sizesAfter(1.5)]).toEqual([[], [3], [3]]);
    append(db, [verdictEvent.create(NOW, { maker: "m", checker: "c", verdict: "reject" })]);
    expect([await sizesAfter(1.9), await sizesAfter(2), await sizesAfter(9)]).toEqual([[3], [3, 5], [3, 5]]);
  });
});
