import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Command } from "commander";
import { UserError } from "@/lib/base/errors";
import { DEFAULT_PORT } from "@/lib/store/base-url";
import { subcommand } from "./command";
import { type ServeOptions, serve, withListenOptions } from "./serve";

export function addDemoCommand(program: Command): void {
  const description =
    "serve generated data from a folder of its own, which is removed afterwards unless --data names it";
  withListenOptions(subcommand(program, "demo", description), DEFAULT_PORT + 1).action(
    async (options: ServeOptions) => {
      if (options.config) throw new UserError("The demo writes its own config. Leave out --config.");
      // Never DISSENT_DATA or DISSENT_CONFIG: generated events must not reach a real ledger.
      const data = options.data ?? mkdtempSync(path.join(tmpdir(), "dissent-demo-"));
      const location = { data, config: path.join(data, "dissent.yaml") };
      try {
        await fill(location);
        await serve({ ...options, ...location }, { printsLogin: true });
      } finally {
        if (!options.data) rmSync(data, { recursive: true, force: true });
      }
    },
  );
}

/** Seeds an empty folder, and leaves an earlier demo as it is. */
async function fill(location: { data: string; config: string }): Promise<void> {
  const { openStore } = await import("@/lib/store/store");
  const { DATABASE_FILE } = await import("@/lib/store/work/store-files");
  const { demoNote } = await import("@/lib/store/work/notes");
  const { seedDemo } = await import("@/seeds/demo/seed");
  const files = existsSync(location.data) ? readdirSync(location.data) : [];
  const inUse = new UserError(
    `${location.data} holds something other than a demo. Name an empty folder, or leave out --data.`,
  );
  if (files.length > 0 && !files.includes(DATABASE_FILE)) throw inUse;
  const store = openStore(location);
  try {
    if (demoNote.get(store.db)) return;
    if (files.length > 0) throw inUse;
    console.error("Generating six months of demo data...");
    await seedDemo(store, Date.now());
  } finally {
    store.close();
  }
}
