import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { filesUnder, root, run, tool } from "./run.mjs";

const TYPES = "dist/types";
const OWN_IMPORT = /(from |import ?\(?)"((?:@|\.\.?)\/[^"]+)"/g;

/** Writes the library's types to dist/types, with imports that resolve under any `moduleResolution`. */
export function emitDeclarations() {
  rmSync(path.join(root, TYPES), { recursive: true, force: true });
  run(tool("typescript", "tsc", "--project", "tsconfig.types.json"));

  const files = new Set(filesUnder(TYPES));
  for (const file of files) {
    const text = readFileSync(path.join(root, file), "utf8");
    const portable = text.replace(OWN_IMPORT, (_, lead, target) => `${lead}"${relativeImport(file, target, files)}"`);
    writeFileSync(path.join(root, file), portable);
  }
}

/** tsc leaves the `@/` alias and imports without an extension as they are, and a consumer can resolve neither. */
function relativeImport(file, target, files) {
  const { dirname, join, relative } = path.posix;
  const base = target.startsWith("@/") ? join(TYPES, target.slice(2)) : join(dirname(file), target);
  const resolved = files.has(`${base}.d.ts`) ? base : `${base}/index`;
  const specifier = `${relative(dirname(file), resolved)}.js`;
  return specifier.startsWith("../") ? specifier : `./${specifier}`;
}
