// Turbopack reaches native modules through a symlink in .next/node_modules, which `npm pack` drops. Next's bundle
// loads better-sqlite3 through this file instead, from wherever the package was installed.
const { createRequire } = process.getBuiltinModule("node:module");

module.exports = createRequire(`${process.env.DISSENT_PACKAGE_ROOT ?? process.cwd()}/package.json`)("better-sqlite3");
