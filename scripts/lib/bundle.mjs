import { rmSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { fail, filesUnder, root } from "./run.mjs";

export const nodeBundle = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  packages: "external",
  logLevel: "warning",
};

/** Writes the CLI, the library and the workers to dist/. */
export async function bundle() {
  const workers = filesUnder("lib")
    .filter((file) => file.endsWith("/worker.ts"))
    .map((file) => ({ in: file, out: `${path.basename(path.dirname(file))}-worker` }));
  const { metafile } = await build({
    ...nodeBundle,
    entryPoints: [{ in: "lib/entry/cli/main.ts", out: "cli" }, { in: "lib/entry/index.ts", out: "index" }, ...workers],
    outdir: "dist",
    splitting: true,
    chunkNames: "[name]-[hash]",
    metafile: true,
  }).catch((error) => fail(error.errors ? "The code does not bundle." : error));
  for (const file of filesUnder("dist")) {
    if (file.endsWith(".js") && !(file in metafile.outputs)) rmSync(path.join(root, file));
  }
}
