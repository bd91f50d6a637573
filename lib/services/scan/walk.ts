import { lstatSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isStoreFile } from "@/lib/store/work/store-files";

export type WalkedFile = { path: string; stats: Stats } | { path: string; skipped: string; unread?: true };

const DEPENDENCIES = new Set(["node_modules", "bower_components", "site-packages", "dist-packages"]);
const CACHES = new Set(["__pycache__", ".mypy_cache", ".ruff_cache", ".pytest_cache", ".hg", ".svn"]);

/** Every file under `root`, hidden or ignored, and every thing left out with its reason. */
export function* walk(root: string): Generator<WalkedFile> {
  const seen = new Set<string>();
  // Links wait for the end, so that a folder is read under its own name if it has one here.
  const starts = [root];

  function* visit(path: string, followLink: boolean): Generator<WalkedFile> {
    try {
      const stats = followLink ? statSync(path) : lstatSync(path);
      const leftOut = path === root || stats.isFile() ? undefined : reasonToLeaveOut(path);
      if (leftOut) return yield { path, skipped: leftOut };
      if (stats.isSymbolicLink()) return void starts.push(path);
      if (stats.isFile()) return yield isStoreFile(path) ? { path, skipped: "a Dissent store" } : { path, stats };
      if (!stats.isDirectory()) return yield { path, skipped: "not a regular file" };

      const real = realpathSync(path);
      if (seen.has(real)) return yield { path, skipped: "link to a folder already read" };
      seen.add(real);
      const names = readdirSync(path).sort();
      if (basename(path) === ".git") {
        yield { path, skipped: "version history (its hooks are read)" };
        if (names.includes("hooks")) yield* visit(join(path, "hooks"), false);
        return;
      }
      const inHooks = basename(path) === "hooks" && basename(dirname(path)) === ".git";
      for (const name of names) {
        if (!(inHooks && name.endsWith(".sample"))) yield* visit(join(path, name), false);
      }
    } catch (error) {
      yield failure(path, error);
    }
  }

  for (const start of starts) yield* visit(start, true);
}

export function failure(path: string, error: unknown): Extract<WalkedFile, { skipped: string }> {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === "ELOOP") return { path, skipped: "link loop" };
  if (code === "ENOENT") return { path, skipped: "broken link or deleted file" };
  return { path, skipped: `unreadable: ${code === "EACCES" ? "permission denied" : message}`, unread: true };
}

function reasonToLeaveOut(path: string): string | undefined {
  if (DEPENDENCIES.has(basename(path))) return "dependency folder";
  return CACHES.has(basename(path)) ? "cache or history folder" : undefined;
}
