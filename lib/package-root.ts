import path from "node:path";
import { fileURLToPath } from "node:url";

/**
 * The folder that holds package.json, and so db/migrations, seeds, dist and .next.
 *
 * This file and every bundle in dist/ sit one level below it. Next's bundle cannot tell where it was installed, so
 * the server passes the folder in the environment.
 */
export function packageRoot(): string {
  return process.env.DISSENT_PACKAGE_ROOT ?? path.dirname(path.dirname(fileURLToPath(import.meta.url)));
}
