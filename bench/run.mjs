// Usage: npm run bench [-- NAME...]. Each benchmark gets a process of its own, so none inherits another's heap.
import path from "node:path";
import { build } from "esbuild";
import { nodeBundle } from "../scripts/lib/bundle.mjs";
import { fail, filesUnder, root, succeeds } from "../scripts/lib/run.mjs";

const SUFFIX = ".bench.ts";
const nameOf = (file) => path.basename(file, SUFFIX);

const known = filesUnder("bench")
  .filter((file) => file.endsWith(SUFFIX))
  .map(nameOf);
const asked = process.argv.slice(2).map(nameOf);
const unknown = asked.filter((name) => !known.includes(name));
if (unknown.length > 0) fail(`No benchmark is named ${unknown.join(", ")}. Choose from: ${known.join(", ")}.`);

for (const name of asked.length > 0 ? asked : known) {
  console.log(`\n${name}`);
  const outfile = path.join(root, "node_modules/.cache/dissent-bench", `${name}.mjs`);
  await build({ ...nodeBundle, entryPoints: [`bench/${name}${SUFFIX}`], outfile });
  if (!succeeds([process.execPath, outfile], { env: { ...process.env, DISSENT_PACKAGE_ROOT: root } })) {
    console.error(`The benchmark ${name} failed.`);
    process.exitCode = 1;
  }
}
