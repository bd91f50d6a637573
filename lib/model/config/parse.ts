import { type Document, isMap, isNode, isPair, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { UserError } from "@/lib/base/errors";
import { type Config, configFileSchema } from "./schema";

export interface ParsedConfig {
  config: Config;
  /** The settings as written, with `${ENV}` filled in and no defaults applied. */
  settings: Record<string, unknown>;
}

/** Reads a config's text. Every fault is named with its line, all in one message. */
export function parseConfig(text: string, file: string, env: NodeJS.ProcessEnv = process.env): ParsedConfig {
  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true });
  const refuse = (faults: Fault[]) => {
    const describe = ({ offset, message }: Fault) => `${file}, line ${lines.linePos(offset).line}: ${message}`;
    return new UserError(faults.map(describe).join("\n"));
  };
  const syntax = document.errors.map((error) => ({ offset: error.pos[0], message: error.message }));
  if (syntax.length > 0) throw refuse(syntax.slice(0, 1));
  const unset = fillEnvironment(document, env);
  if (unset.length > 0) throw refuse(unset);

  const settings = withoutEmptyKeys(document.toJS() ?? {});
  const result = configFileSchema.safeParse(settings);
  if (!result.success) throw refuse(result.error.issues.flatMap((issue) => faultsOf(issue, document)));
  return { config: result.data, settings: settings as Record<string, unknown> };
}

interface Fault {
  offset: number;
  message: string;
}

/**
 * Fills in `${NAME}` after parsing, so that a secret can never be read as YAML. `$${NAME}` stays as text. So does a judge's
 * key that is not set, since only a call to its upstream needs it: see `missingKey`.
 */
function fillEnvironment(document: Document, env: NodeJS.ProcessEnv): Fault[] {
  const faults: Fault[] = [];
  visit(document, {
    Scalar(key, node, ancestors) {
      if (key === "key" || typeof node.value !== "string") return;
      node.value = node.value.replace(/\$(\$?)\{(\w+)\}/g, (written, escaped: string, variable: string) => {
        if (escaped) return written.slice(1);
        if (env[variable] === undefined && written === node.value && isJudgeKey(ancestors)) return written;
        const message = `the environment variable ${variable} is not set`;
        if (env[variable] === undefined) faults.push({ offset: node.range?.[0] ?? 0, message });
        return env[variable] ?? "";
      });
    },
  });
  return faults;
}

function isJudgeKey(ancestors: readonly unknown[]): boolean {
  const [section, , key, ...deeper] = ancestors.filter(isPair).map((pair) => String(pair.key));
  return section === "judges" && key === "api_key" && deeper.length === 0;
}

/** A section whose every line is commented out reads as null, and means the same as no section. */
function withoutEmptyKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutEmptyKeys);
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutEmptyKeys(inner)]));
}

function faultsOf(issue: z.core.$ZodIssue, document: Document): Fault[] {
  const { path, offset, complete } = follow(document, issue.path);
  const place = path.join(".");
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => ({
      offset: follow(document, [...path, key]).offset,
      message: `unknown key "${key}"${place ? ` in ${place}` : ""}`,
    }));
  }
  return [{ offset, message: complete ? `${place || "the file"}: ${issue.message}` : `${place} is missing` }];
}

/** Walks as far along a Zod path as the document goes, skipping the index that a list written as one item lacks. */
function follow(document: Document, wanted: PropertyKey[]): { path: string[]; offset: number; complete: boolean } {
  const path: string[] = [];
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of wanted) {
    if (typeof step === "number" && (isMap(node) || isScalar(node))) continue;
    path.push(String(step));
    const key = isMap(node) ? node.items.find((item) => String(item.key) === String(step))?.key : undefined;
    node = document.getIn(path, true);
    if (!isNode(node)) return { path, offset, complete: false };
    offset = (isNode(key) ? key : node).range?.[0] ?? offset;
  }
  return { path, offset, complete: true };
}
