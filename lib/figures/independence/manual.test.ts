import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { AXES, AXIS_QUESTIONS } from "@/lib/model/config/axes";
import { readDeclared } from "./axes-declared";
import { CAPS } from "./caps";

const page = readFileSync(new URL("../../../docs/reference/axes.md", import.meta.url), "utf8");
const rowsOf = (heading) =>
  page
    .slice(page.indexOf(`| ${heading} |`))
    .split("\n\n")[0]
    .split("\n")
    .slice(2)
    .map((row) => row.replaceAll("`", "").slice(2, -2).split(" | "));

test("the manual asks each axis's question, and gives each setting's level", () => {
  const rows = rowsOf("Axis");
  expect(rows.map(([axis, question]) => [axis, question])).toEqual(AXES.map((axis) => [axis, AXIS_QUESTIONS[axis]]));
  for (const [axis, , keys, ...cells] of rows.filter(([axis]) => axis !== "model")) {
    const levels = cells.map((cell) => {
      const values = cell.split(/, or | and /);
      const declared = Object.fromEntries(keys.split(", ").map((key, index) => [key, values[index]]));
      return readDeclared(declared)[axis].level;
    });
    expect(levels, axis).toEqual([0, 1, 2]);
  }
});

test("the manual lists every cap, with its axis and level", () => {
  expect(rowsOf("Finding").map(([kind, , cap]) => [kind, cap])).toEqual(
    Object.entries(CAPS).map(([kind, { axis, level }]) => [kind, `${axis}: ${level ? "partial" : "shared"}`]),
  );
});
