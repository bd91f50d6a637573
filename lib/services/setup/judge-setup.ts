import { isDeepStrictEqual } from "node:util";
import type { Document } from "yaml";
import { z } from "zod";
import { UserError } from "@/lib/base/errors";
import { type JudgeSettings, judgeOf, judgesSettings } from "@/lib/model/config/judges";
import { pairKey, partyNamer, settingsOf } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { name } from "@/lib/model/config/values";
import { createKey, listKeys } from "@/lib/services/access/keys";
import type { Store } from "@/lib/store/store";
import { editConfig, literal } from "./edit";
import { collectionAt, entryNode, pairNode, writable } from "./nodes";
import { refuseIfMoved } from "./stale";

const shownSettings = judgesSettings.valueType.omit({ api_key: true });

export const judgeSetup = shownSettings.extend({
  name: z
    .string()
    .trim()
    .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,59}$/u, "A judge's name is up to 60 letters, digits, dots and dashes")
    .normalize(),
  maker: name,
  api_key_env: z
    .string()
    .trim()
    // Any other name would let a signed-in browser send the server's mail password to an upstream of its choice.
    .regex(
      /^(?:ANTHROPIC_API_KEY|OPENAI_API_KEY|JUDGE_[A-Z0-9_]+)$/,
      "Give a variable's name, and not the key: ANTHROPIC_API_KEY, OPENAI_API_KEY, or any that starts with JUDGE_",
    )
    .optional()
    .describe(
      "The variable that holds the upstream's key. Left out, a key stays for as long as its upstream's host does.",
    ),
  replace: z
    .boolean()
    .optional()
    .describe("Change a judge that exists. Without this, other settings under its name are a 409."),
  was: shownSettings
    .optional()
    .describe("What you last saw. Only what differs from it is written, and a 409 says where that has moved since."),
});
export type JudgeSetup = z.infer<typeof judgeSetup>;

export const judgeKey = z.object({
  id: z.string(),
  key: z.string().optional().describe("The writer key for its callers. Given only by the request that made it."),
});

const SETTINGS = ["upstream", "maker", "proposal", "rationale", "field", "words"] as const;

export function judgeKeyName(judge: string): string {
  return `judge ${judge}`;
}

/** Puts a judge behind Dissent, with a key that can write only its verdicts. Asking again changes nothing. */
export function setUpJudge(store: Store, setup: JudgeSetup, by: string, now: number): z.infer<typeof judgeKey> {
  const { api_key_env: variable } = setup;
  if (variable && !process.env[variable]?.trim()) {
    throw new UserError(
      `${variable} is not set where Dissent runs. Start the server again with it set, then send this once more.`,
    );
  }
  editConfig(store, { by, now }, (document, before) => {
    const partyFor = partyNamer(before);
    const inForce = judgeOf(before, setup.name);
    const maker = (setup.maker === setup.was?.maker && inForce?.maker) || setup.maker;
    const pair = { maker: partyFor(maker), checker: partyFor(setup.name) };
    writeJudge(document, setup, inForce);
    // Requests are kept for replay only where the pair asks for it. With no per_week, nothing is spent unasked.
    if (!settingsOf(before, pair).canaries?.via) {
      const index = before.pairs.findIndex((other) => pairKey(other) === pairKey(pair));
      pairNode(document, before, pair);
      writable(collectionAt(document, ["pairs", index < 0 ? before.pairs.length : index, "canaries"], {})).set(
        "via",
        "replay",
      );
    }
    const others = (config: Config) => ({
      ...config,
      judges: Object.entries(config.judges).filter(([judge]) => judge !== setup.name),
      pairs: config.pairs.filter((other) => pairKey(other) !== pairKey(pair)),
    });
    return (after) => {
      if (isDeepStrictEqual(others(before), others(after))) return;
      throw new UserError("Other settings share this judge's through a YAML anchor. Edit the file by hand.", 409);
    };
  });
  const keyName = judgeKeyName(setup.name);
  const existing = listKeys(store.db).find((key) => key.name === keyName);
  if (existing) return { id: existing.id };
  const { id, key } = createKey(store.db, { role: "writer", name: keyName, checkers: [setup.name] }, now, by);
  return { id, key };
}

function writeJudge(document: Document, setup: JudgeSetup, inForce?: JudgeSettings): void {
  const { was = inForce } = setup;
  const changed = SETTINGS.filter((key) =>
    [was, inForce].every((other) => !isDeepStrictEqual(setup[key], other?.[key])),
  );
  // A key is meant for the upstream that its sender saw, and a judge that was removed has none.
  if (setup.api_key_env || !inForce) refuseIfMoved("upstream", was?.upstream, inForce?.upstream);
  for (const key of changed) refuseIfMoved(key, was?.[key], inForce?.[key]);
  const variable = setup.api_key_env;
  const isNewKey = variable !== undefined && process.env[variable]?.trim() !== inForce?.api_key;
  if (inForce && !setup.replace && (changed.length > 0 || isNewKey)) {
    throw new UserError(
      `A judge named "${setup.name}" exists, with other settings. Change it there, or choose another name.`,
      409,
    );
  }
  const judge = entryNode(document, "judges", setup.name);
  for (const key of changed) {
    const value = setup[key];
    if (value === undefined) judge.delete(key);
    else
      judge.set(
        key,
        document.createNode(value, (_key: string, inner: unknown) => literal(inner), { flow: true }),
      );
  }
  if (isNewKey) judge.set("api_key", `\${${variable}}`);
  // One provider's key must never follow an edit to another provider.
  else if (!variable && inForce && changed.includes("upstream") && !isSameHost(inForce.upstream, setup.upstream))
    judge.delete("api_key");
}

function isSameHost(a: string, b: string): boolean {
  return new URL(a).origin === new URL(b).origin;
}
