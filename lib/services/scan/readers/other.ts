import { OTHER_CALLS } from "../rules/calls";
import { blank, type CodeReader, placed } from "./reader";
import { stringHits } from "./strings";
import { unescaped } from "./tree";

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`\n]*`/g;
const STRING_OR_COMMENT = new RegExp(`${STRING.source}|/\\*[^]*?\\*/|(?<=^|\\s)(?:#|//)[^\\n]*`, "g");

/** Languages with no grammar here are read by line: their strings, and a few well-known calls. */
export const readOther: CodeReader = (source, context) =>
  source
    .replace(STRING_OR_COMMENT, (token) => (/^["'`]/.test(token) ? token : blank(token)))
    .split("\n")
    .flatMap((text, line) => {
      const code = text.replace(STRING, '""');
      const calls = OTHER_CALLS.filter(([, pattern]) => pattern.test(code)).map(([primitive]) => ({ line, primitive }));
      const strings = (text.match(STRING) ?? []).flatMap((quoted) =>
        stringHits(unescaped(quoted.slice(1, -1)).replace(/^\|/, ""), context),
      );
      return [...calls, ...placed(strings, line, line)];
    });
