// Fails where folders of lib/ import each other in a circle. Biome sees only cycles between single files.
import { readFileSync } from "node:fs";
import path from "node:path";
import { fail, filesUnder, root } from "./lib/run.mjs";

const { dirname, join } = path.posix;
const OWN_IMPORT = /(?:from |import\()"((?:@\/lib|\.\.?)\/[^"]*)"/g;

const sources = filesUnder("lib").filter((file) => !file.endsWith(".test.ts"));
/** For each folder, the folders that it imports, each with one import that shows it. */
const imported = new Map(sources.map((file) => [dirname(file), new Map()]));
for (const file of sources) {
  for (const [, specifier] of readFileSync(path.join(root, file), "utf8").matchAll(OWN_IMPORT)) {
    const target = specifier.startsWith("@/") ? specifier.slice(2) : join(dirname(file), specifier);
    const folder = sources.includes(`${target}.ts`) ? dirname(target) : target;
    if (folder !== dirname(file)) imported.get(dirname(file)).set(folder, `${file} imports ${target}`);
  }
}

const cleared = new Set();
for (const folder of imported.keys()) visit(folder, []);

function visit(folder, trail) {
  if (cleared.has(folder)) return;
  const start = trail.findIndex((step) => step.folder === folder);
  if (start >= 0) {
    fail(["These folders import each other in a circle:", ...trail.slice(start).map(({ by }) => by)].join("\n  "));
  }
  for (const [next, by] of imported.get(folder) ?? []) visit(next, [...trail, { folder, by }]);
  cleared.add(folder);
}
