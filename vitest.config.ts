import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    setupFiles: ["test/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      // Without isolation a worker loads the code once for all its files, which is most of their time.
      {
        extends: true,
        test: { name: "unit", include: ["{app,lib,db,seeds}/**/*.test.ts"], isolate: false, maxWorkers: "100%" },
      },
      { extends: true, test: { name: "product", include: ["test/**/*.test.ts"], sequence: { groupOrder: 1 } } },
    ],
  },
});
