import path from "node:path";

/** The folder that holds package.json, and so db/migrations, seeds, dist and .next. */
export function packageRoot(): string {
  // Next's bundle cannot tell where it was installed, so the server passes the folder in the environment.
  if (process.env.DISSENT_PACKAGE_ROOT) return process.env.DISSENT_PACKAGE_ROOT;
  // Not imported, or Next's bundler would try to follow the `resolve`.
  const { createRequire } = process.getBuiltinModule("node:module");
  return path.dirname(createRequire(import.meta.url).resolve("dissent/package.json"));
}
