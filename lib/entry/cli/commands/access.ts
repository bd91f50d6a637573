import { type Command, Option } from "commander";
import type { Db } from "@/db/connection";
import { validate } from "@/lib/base/errors";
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

  const keys = program.command("keys").description("create, list and revoke API keys");

  subcommand(keys, "create", "make a key; it is shown once")
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES).makeOptionMandatory())
    .requiredOption("--name <name>", "who holds it; events record this")
    .action((options: CommonOptions & { role: Role; name: string }) =>
      runOnKeys({ ...options, creates: true }, ({ createKey, newKey }, db) => {
        const created = createKey(db, validate(newKey, { role: options.role, name: options.name }), Date.now());
        return { json: withIsoTimes(created), text: created.key };
      }),
    );

  subcommand(keys, "list", "list the keys in force").action((options: CommonOptions) =>
    runOnKeys(options, ({ listKeys }, db) => {
      const list = listKeys(db).map(withIsoTimes);
      const rows = list.map((key) => [key.name, key.role, key.created, key.id]);
      return {
        json: { keys: list },
        text: rows.length > 0 ? table([["NAME", "ROLE", "CREATED", "ID"], ...rows]) : "No keys.",
      };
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
