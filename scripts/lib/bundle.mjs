import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { filesUnder, root } from "./run.mjs";

export const nodeBundle = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  packages: "external",
  logLevel: "warning",
};

/** Writes the CLI, the library and the workers to dist/. Chunks sit directly in it, as lib/package-root.ts expects. */
export async function bundle() {
  const workers = filesUnder("lib")
    .filter((file) => file.endsWith("/worker.ts"))
    .map((file) => ({ in: file, out: `${path.basename(path.dirname(file))}-worker` }));
  const entryPoints = [{ in: "lib/cli/main.ts", out: "cli" }, { in: "lib/index.ts", out: "index" }, ...workers].filter(
    (entry) => existsSync(path.join(root, entry.in)),
  );
  const { metafile } = await build({
    ...nodeBundle,
    entryPoints,
    outdir: "dist",
    splitting: true,
    chunkNames: "[name]-[hash]",
    metafile: true,
  });
  for (const file of filesUnder("dist")) {
    if (file.endsWith(".js") && !(file in metafile.outputs)) rmSync(path.join(root, file));
  }
}
