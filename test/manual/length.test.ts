import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { root } from "../../scripts/lib/run.mjs";
import { PAGES } from "../../scripts/manual/pages.mjs";

const read = (page) => readFileSync(path.join(root, page), "utf8");

test("the part of the manual that is read in order stays under 6,000 words", () => {
  expect(PAGES.flatMap((page) => read(page).match(/\S+/g)).length).toBeLessThan(6000);
});

test("the README lists every page of that part", () => {
  expect(PAGES.filter((page) => !read("README.md").includes(`](${page})`))).toEqual(["README.md"]);
});
