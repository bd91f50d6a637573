import { type Command, Option } from "commander";
import type { Db } from "@/db/connection";
import { UserError, validate } from "@/lib/base/errors";
import { ROLES, type Role, withIsoTimes } from "@/lib/model/access";
import { table } from "../text/table";
import { type CommandOutput, type CommonOptions, runOnStore, subcommand } from "./command";

export function addAccessCommands(program: Command): void {
  subcommand(program, "login", "print a one-time link that signs the owner in").action((options: CommonOptions) =>
    runOnStore({ ...options, despiteConfig: true, reads: "settings" }, async (store) => {
      const { ownerLink } = await import("@/lib/services/access/logins");
      const { baseUrl } = await import("@/lib/store/base-url");
      const login = ownerLink(store.db, baseUrl(store), Date.now());
      return { json: { login }, text: login };
    }),
  );

  const keys = program.command("keys").description("create, list, confirm and revoke API keys");

  subcommand(keys, "create", "make a key; it is shown once")
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES).makeOptionMandatory())
    .requiredOption("--name <name>", "who holds it; events record this")
    .action((options: CommonOptions & { role: Role; name: string }) =>
      runOnKeys({ ...options, creates: true }, ({ createKey, newKey }, db) => {
        const created = createKey(db, validate(newKey, { role: options.role, name: options.name }), Date.now());
        return { json: withIsoTimes(created), text: created.key };
      }),
    );

  subcommand(keys, "list", "list the keys").action((options: CommonOptions) =>
    runOnKeys(options, ({ listKeys }, db) => {
      const list = listKeys(db).map(withIsoTimes);
      const rows = list.map((key) => [
        key.name,
        key.role,
        key.created,
        key.id,
        key.unconfirmed ? "waits for `keys confirm`" : "in force",
      ]);
      return {
        json: { keys: list },
        text: rows.length > 0 ? table([["NAME", "ROLE", "CREATED", "ID", "STATE"], ...rows]) : "No keys.",
      };
    }),
  );

  subcommand(keys, "confirm [names...]", "after a restore, let keys from the backup work again")
    .option("--all", "every key that waits; first revoke any that you had revoked since the backup")
    .action((names: string[], options: CommonOptions & { all?: boolean }) =>
      runOnKeys(options, ({ confirmKeys, listKeys }, db) => {
        if (names.length > 0 === Boolean(options.all)) {
          throw new UserError("Name the keys to confirm, or give --all. `dissent keys list` shows which wait.");
        }
        const waiting = listKeys(db).filter(({ unconfirmed }) => unconfirmed);
        const confirmed = confirmKeys(db, options.all ? waiting.map(({ id }) => id) : names, Date.now());
        const lines = confirmed.map(({ name, role }) => `Confirmed ${name} (${role}).`);
        return { json: { keys: confirmed.map(withIsoTimes) }, text: lines.join("\n") || "No key waits." };
      }),
    );

  subcommand(keys, "revoke <name>", "revoke a key, by its name or id").action((name: string, options: CommonOptions) =>
    runOnKeys(options, ({ revokeKey }, db) => {
      const revoked = revokeKey(db, name, Date.now());
      return { json: withIsoTimes(revoked), text: `Revoked ${revoked.name}.` };
    }),
  );
}

/** A broken config must not stand in the way of revoking a key. */
function runOnKeys(
  options: CommonOptions & { creates?: boolean },
  work: (keys: typeof import("@/lib/services/access/keys"), db: Db) => CommandOutput,
) {
  return runOnStore({ ...options, ignoreConfig: true }, async ({ db }) =>
    work(await import("@/lib/services/access/keys"), db),
  );
}
