import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ownedName } from "@/lib/base/processes";
import { tempStore } from "@/test/support/store";
import { openScratch } from "./replay";

test("the scratch database of a process that has died is removed, and one in use is not", () => {
  const { dir } = tempStore();
  const scratches = () => readdirSync(dir).filter((name) => name.startsWith("dissent-verify-"));
  const dead = ownedName("dissent-verify-old").replace(/\d+$/, String(spawnSync("true").pid));
  mkdirSync(path.join(dir, dead));
  const opened = [openScratch(dir), openScratch(dir)];
  expect(scratches()).toHaveLength(2);
  expect(scratches()).not.toContain(dead);
  for (const { remove } of opened) remove();
  expect(scratches()).toEqual([]);
});
