import type { NamedParty } from "@/lib/model/config/axes";
import { partyOf } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
/** The config's own families: name prefixes, in which `*` stands for anything. They come before the built-in ones. */
export type Families = Record<string, readonly string[]>;

export type ModelRelation = "same" | "family" | "different" | "unknown";

/** The first word of each vendor's model names. A word must end there, so `phi-4` is Microsoft's and `philip` is not. */
const VENDORS = Object.entries({
  ai21: "jamba",
  alibaba: "qwen|qwq|qvq",
  amazon: "nova|titan",
  anthropic: "claude|opus|sonnet|haiku",
  cohere: "command|aya",
  deepseek: "deepseek",
  google: "gemini|gemma|codegemma|shieldgemma|palm",
  ibm: "granite",
  meta: "llama|codellama|meta.llama",
  microsoft: "phi",
  minimax: "minimax",
  mistral: "(open.)?(mistral|mixtral|ministral|codestral|devstral|magistral|pixtral)",
  moonshot: "kimi|moonshot",
  openai: "gpt(?!.?(j|neo))|chatgpt|codex|o[1-9](?![0-9])",
  xai: "grok",
  zhipu: "glm|chatglm",
}).map(([vendor, words]) => ({ vendor, pattern: new RegExp(`^(${words})(?![a-z])`) }));

const PATH_PREFIX = /^.*\/(?=.)/;
/** `us.anthropic.` on Bedrock, `openai:chat:` in promptfoo, `ft:` on a fine-tune. A colon elsewhere starts a size tag. */
const PROVIDER_PREFIX =
  /^((us|eu|apac|global|anthropic|amazon|meta|cohere|mistral|ai21|openai|google|azure|bedrock|vertex|ollama|openrouter|groq|xai|chat|messages|responses|completion|ft)[.:](?=[a-z]))+/;
const RELEASE_SUFFIX = /([-_@: ](20\d\d-?[01]\d-?[0-3]\d|latest))?(-v\d+:\d+)?$/;
/** `-0613`, `-05-06`, `-2407`, `-002`: a snapshot on a known model, but `dev-001` and `dev-002` are two names. */
const SNAPSHOT_SUFFIX = /[-_@](\d{4}|[01]\d-[0-3]\d|00\d)$/;

/** Whether two names are one model, of one family, or of two. Names that cannot be placed are never "different". */
export function compareModels(a: string, b: string, families?: Families): ModelRelation {
  const name = normaliseModel(a);
  if (name !== "" && name === normaliseModel(b)) return "same";
  const [first, second] = [familyOf(a, families), familyOf(b, families)];
  if (first === null || second === null) return "unknown";
  return first === second ? "family" : "different";
}

/** A key for comparing names: without provider prefix, date suffix, letter case or separators. */
function normaliseModel(name: string): string {
  const bare = withoutProvider(name).replace(RELEASE_SUFFIX, "");
  return squash(vendorOf(bare) ? bare.replace(SNAPSHOT_SUFFIX, "") : bare);
}

/** The family or vendor of a model, in lower case, or null if neither the config nor the built-in table knows it. */
export function familyOf(name: string, families: Families = {}): string | null {
  const bare = withoutProvider(name);
  const spellings = [squash(bare), squash(name)];
  for (const [family, prefixes] of Object.entries(families)) {
    if (prefixes.some((prefix) => spellings.some((spelling) => startsLike(spelling, prefix)))) {
      return family.toLowerCase();
    }
  }
  return vendorOf(bare);
}

function vendorOf(bareName: string): string | null {
  return VENDORS.find(({ pattern }) => pattern.test(bareName))?.vendor ?? null;
}

function startsLike(squashedName: string, prefix: string): boolean {
  const pattern = prefix.split("*").map(squash).join(".*");
  return pattern !== "" && new RegExp(`^${pattern}`).test(squashedName);
}

function withoutProvider(name: string): string {
  return name.trim().toLowerCase().replace(PATH_PREFIX, "").replace(PROVIDER_PREFIX, "");
}

function squash(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** What is known of a party. The inbox logs its verdicts as `owner`, who is a person unless the config says more. */
export function describeParty(config: Config, name: string): NamedParty {
  const party = partyOf(config, name);
  return { name, kind: name === "owner" && !party?.model ? "human" : undefined, ...party };
}
