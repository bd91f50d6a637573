import { commandHits } from "./command";
import { type Context, type Hit, placed, UNKNOWN } from "./reader";
import { addressHits } from "./strings";
import { findKinds, type Node, parseTree, partsOf, placedAt, unescaped } from "./tree";

type Variables = Map<string, Node[]>;

const ONLY_TEXT = /^(echo|printf|logger|grep|egrep|rg|sed|:)$/;
const MOST_EXPANSIONS = 4;

/** The sends in shell source. With `certain` false the text may be prose, and only what looks like a command counts. */
export function readShell(source: string, certain: boolean, context: Context): Hit[] {
  const root = parseTree("bash", source);
  const variables: Variables = new Map();
  for (const assignment of findKinds(root, "variable_assignment")) {
    const [name, value] = partsOf(assignment);
    if (name && value) variables.set(name.text(), [...(variables.get(name.text()) ?? []), value]);
  }

  const commands = findKinds(root, "command").flatMap((node) => {
    const parts = partsOf(node).filter((part) => !/redirect|assignment/.test(String(part.kind())));
    const programs = parts[0] ? expand(parts[0], variables) : [];
    const args = parts.slice(1).map((part) => ({ part, text: expand(part, variables)[0] ?? UNKNOWN }));
    const feed = feedOf(node, variables);
    const hits = programs.flatMap((program) => {
      // A variable may hold a program with its options.
      const first = parts[0]?.text().includes("$") ? program.trim().split(/\s+/) : [program];
      return commandHits({ words: [...first, ...args.map(({ text }) => text)], certain, ...feed }, context);
    });
    const last = feed.input === undefined ? node.range().end.line : undefined;
    const addresses = (certain ? !ONLY_TEXT.test(programs[0] ?? "") : programs[0] === "curl") ? args : [];
    return [
      ...placed(hits, node.range().start.line, last),
      ...addresses.flatMap(({ part, text }) => placedAt(part, addressHits(text, context))),
    ];
  });
  const assigned = [...variables.values()]
    .flat()
    .flatMap((value) => placedAt(value, addressHits(expand(value, variables)[0] ?? "", context)));
  const sockets = findKinds(root, "file_redirect")
    .filter((redirect) => /\/dev\/tcp\/\S+\/(25|465|587)\b/.test(redirect.text()))
    .map((redirect) => ({ line: redirect.range().start.line, primitive: "raw smtp" }));

  return [...commands, ...assigned, ...sockets, ...unparsedHits(root, source, context)];
}

/** Other dialects, such as zsh and fish, break the grammar. The lines that it gave up on are read one by one. */
function unparsedHits(root: Node, source: string, context: Context): Hit[] {
  const lines = source.split("\n");
  if (lines.length === 1) return [];
  const spans = findKinds(root, "ERROR").map((node) => node.range());
  return lines.flatMap((text, line) =>
    spans.some(({ start, end }) => start.line <= line && line <= end.line)
      ? placed(context.read("maybe-shell", text), line)
      : [],
  );
}

function feedOf(command: Node, variables: Variables): { fed: boolean; input?: string } {
  const statement = command.parent()?.is("redirected_statement") ? (command.parent() ?? command) : command;
  const piped = /^\|&?$/.test(statement.prev()?.text() ?? "");
  // In `cat <<END | sh`, the grammar puts the pipe inside the here-document.
  const outer = piped ? statement.parent()?.parent() : undefined;
  const redirects = [...partsOf(command), ...partsOf(statement), ...(outer ? [outer] : [])];

  const document = redirects.find((node) => node.is("heredoc_redirect"));
  const body = partsOf(document).find((part) => part.is("heredoc_body"));
  if (body) {
    const gap = Math.max(0, body.range().start.line - command.range().start.line);
    return { fed: true, input: "\n".repeat(gap) + body.text() };
  }
  const producer = piped ? statement.prev()?.prev() : undefined;
  const echoed = producer ? findKinds(producer, "command").filter((node) => /^(echo|printf) /.test(node.text())) : [];
  const written = [...redirects.filter((node) => node.is("herestring_redirect")), ...echoed]
    .flatMap(partsOf)
    .filter((part) => !part.is("command_name"));
  if (written.length > 0) {
    return { fed: true, input: written.map((part) => expand(part, variables)[0]).join(" ") };
  }
  return { fed: piped || redirects.some((node) => node.is("file_redirect") && node.text().startsWith("<")) };
}

/** The texts that a word may become, given every value that the script assigns. */
function expand(node: Node, variables: Variables, depth = 0): string[] {
  const parts = partsOf(node);
  const within = (part: Node) => expand(part, variables, depth);
  switch (node.kind()) {
    case "raw_string":
      return [node.text().slice(1, -1)];
    case "ansi_c_string":
      return [unescaped(node.text().slice(2, -1))];
    case "word":
      return [node.text().replace(/\\(.)/g, "$1")];
    case "string": {
      // Line ends inside a string belong to no child, so the children are replaced in the whole text.
      const expansions = parts.filter((part) => !part.is("string_content"));
      const inside = node.text().slice(1, -1);
      if (expansions[0]?.text() === inside) return within(expansions[0]);
      const filled = expansions.reduce((text, part) => text.replace(part.text(), () => within(part)[0] ?? ""), inside);
      return [filled.replace(/\\(["\\$`])/g, "$1")];
    }
    case "command_name":
      return parts.flatMap(within);
    case "concatenation":
    case "array":
      return [parts.map((part) => within(part)[0]).join(node.is("array") ? " " : "")];
    case "simple_expansion":
    case "expansion": {
      const name = /\w+/.exec(node.text())?.[0] ?? "_";
      const values = depth < MOST_EXPANSIONS ? [...(variables.get(name) ?? []), ...parts.slice(1)] : [];
      const texts = values.slice(0, 8).flatMap((value) => expand(value, variables, depth + 1));
      return [...texts.filter((text) => text !== "" && text !== UNKNOWN).slice(0, 8), `$${name}`];
    }
    case "command_substitution":
      return [/^(?:\$\(|`)\s*(?:which|command -v|type -[pP]) ([\w-]+)/.exec(node.text())?.[1] ?? UNKNOWN];
    default:
      return [node.text()];
  }
}
