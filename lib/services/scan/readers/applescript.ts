import { blank, type CodeReader, lineAt, placed, UNKNOWN } from "./reader";
import { addressHits } from "./strings";
import { unescaped } from "./tree";

const STRING = /"(?:[^"\\]|\\.)*"/gs;
const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|\(\*.*?\*\)|(?:--|#)[^\n]*/gs;
const SENDING_APP =
  /\bapp(?:lication)?\s+(?:id\s+)?"(?:com\.\w+\.)?(?:Microsoft )?(Messages|iChat|MobileSMS|Mail|Outlook)"/i;
const SHELL_SCRIPT = /do shell script((?:"(?:[^"\\]|\\.)*"|¬\n|[^\n"])*)/gi;

export const readAppleScript: CodeReader = (source, context) => {
  const code = source.replace(STRING_OR_COMMENT, (token) => (token.startsWith('"') ? token : blank(token)));
  const app = SENDING_APP.exec(code)?.[1];

  const verbs = code
    .replace(STRING, blank)
    .split("\n")
    .flatMap((text, line) => {
      if (/\bmake\s+new\s+attendee\b/i.test(text)) return { line, primitive: "calendar invite" };
      if (!app || !/\bsend\b/i.test(text)) return [];
      return { line, primitive: /mail|outlook/i.test(app) ? "applescript mail" : "imessage" };
    });
  const scripts = [...code.matchAll(SHELL_SCRIPT)].flatMap(({ 1: expression = "", index }) => {
    const command = (expression.match(STRING) ?? []).map((text) => unescaped(text.slice(1, -1))).join(UNKNOWN);
    return placed(context.read("shell", command), lineAt(code, index));
  });
  const strings = [...code.matchAll(STRING)].flatMap(({ 0: quoted, index }) => {
    const text = unescaped(quoted.slice(1, -1));
    const hits = [...addressHits(text, context), ...context.read("maybe-shell", text)];
    return hits.length > 0 ? placed(hits, lineAt(code, index)) : [];
  });
  return [...verbs, ...scripts, ...strings];
};
