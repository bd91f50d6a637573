/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  agentRules: false,
  experimental: { agentUpgrade: false },
  // `npm run typecheck` checks the whole project, so the build need not do it again.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  turbopack: {
    root: import.meta.dirname,
    resolveAlias: { "better-sqlite3": "./db/sqlite-shim.cjs" },
    // The data folder is chosen at run time. File traces are only for standalone output, and are not shipped.
    ignoreIssue: [{ path: "**", title: /Dynamic filesystem access/ }],
  },
};
