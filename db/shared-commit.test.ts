import path from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { tempStore } from "@/test/support/store";
import { inSharedCommit } from "./shared-commit";

function numbers() {
  const { db, dir } = tempStore();
  db.$client.exec("CREATE TABLE numbers (n)");
  const other = new Database(path.join(dir, "dissent.db"));
  onTestFinished(() => void other.close());
  const add = (n) => void db.$client.prepare("INSERT INTO numbers VALUES (?)").run(n);
  return { db, other, add, committed: () => other.prepare("SELECT n FROM numbers").pluck().all() };
}

test("a write is answered only once another connection can read it", async () => {
  const { db, add, committed } = numbers();
  await Promise.all(
    [1, 2, 3].map((n) => inSharedCommit(db, () => add(n)).then(() => expect(committed()).toContain(n))),
  );
  expect(committed()).toEqual([1, 2, 3]);
});

test("a write that throws is undone, and those beside it stand", async () => {
  const { db, add, committed } = numbers();
  const faulty = () => {
    add(2);
    throw new Error("no");
  };
  const ends = await Promise.allSettled([() => add(1), faulty, () => add(3)].map((write) => inSharedCommit(db, write)));
  expect(ends.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(committed()).toEqual([1, 3]);
});

test("where an error ends the transaction, exactly the writes that were lost are refused", async () => {
  const { db, add, committed } = numbers();
  const fatal = () => {
    db.$client.exec("ROLLBACK");
    throw new Error("The disk is full");
  };
  const ends = await Promise.allSettled([() => add(0), fatal, () => add(2)].map((write) => inSharedCommit(db, write)));
  expect(ends.flatMap(({ status }, n) => (status === "fulfilled" ? n : []))).toEqual(committed());
  expect(committed()).toContain(2);
});

test("writes wait for another's lock without stopping the thread", async () => {
  const { db, other, add, committed } = numbers();
  other.exec("BEGIN IMMEDIATE; INSERT INTO numbers VALUES (1)");
  setTimeout(() => other.exec("COMMIT"), 20);
  await inSharedCommit(db, () => add(2));
  expect(committed()).toEqual([1, 2]);
});
