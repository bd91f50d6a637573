import bash from "@ast-grep/lang-bash";
import python from "@ast-grep/lang-python";
import { parse, registerDynamicLanguage, type SgNode } from "@ast-grep/napi";
import { type Hit, placed } from "./reader";

registerDynamicLanguage({ bash, python });

export type Node = SgNode;

export function parseTree(grammar: "bash" | "python" | "TypeScript" | "Tsx", source: string): Node {
  return parse(grammar, source).root();
}

export function findKinds(root: Node, ...kinds: string[]): Node[] {
  return root.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } });
}

export function partsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren().filter((child) => !child.is("comment")) ?? [];
}

export function placedAt(node: Node, hits: Hit[]): Hit[] {
  if (hits.length === 0) return hits;
  const { start, end } = node.range();
  return placed(hits, start.line, end.line);
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "", "\n": "" };

/** The text of a string literal's inside, as far as the rules care. */
export function unescaped(text: string): string {
  return text.replace(/\\([ntr\n"'`\\/])/g, (_, character: string) => ESCAPES[character] ?? character);
}
