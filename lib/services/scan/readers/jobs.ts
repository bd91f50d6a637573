import { commandHits } from "./command";
import { blank, type CodeReader, type Context, type Hit, lineAt, placed } from "./reader";
import { addressHits } from "./strings";

export const CRON_SCHEDULE =
  /^[ \t]*(?:@(?:reboot|hourly|daily|midnight|weekly|monthly|yearly|annually)|(?:[\d*][\d*,/-]*[ \t]+){3}[\w*,/-]+[ \t]+[\w*,/-]+)[ \t]+/m;

export const readCrontab: CodeReader = (source, context) => {
  const script = (prefix: RegExp) =>
    source
      .split("\n")
      .map((line) => (CRON_SCHEDULE.test(line) ? line.replace(CRON_SCHEDULE, "").replace(prefix, "") : line))
      .join("\n");
  // Cron mails every job's output to MAILTO. An address with a domain leaves the machine.
  const mailed = [...source.matchAll(/^[ \t]*MAILTO[ \t]*=.*@/gm)].map(({ index }) => ({
    line: lineAt(source, index),
    primitive: "cron MAILTO",
  }));
  // A system crontab names a user before the command, and nothing in the file says which kind it is.
  return [...mailed, ...context.read("shell", script(/^/)), ...context.read("maybe-shell", script(/^[\w-]+\s+/))];
};

export const readMakefile: CodeReader = (source, context) =>
  readLines(source, context, (line) => {
    const assignment = /^(?:export +)?(\w+) *[:?+!]*= *(.*)/s.exec(line);
    const command = /^\s+[@+-]*(.*)/s.exec(line)?.[1] ?? /^[^#=]+:[^=;#]*;[ @+-]*(.*)/s.exec(line)?.[1];
    const text = assignment ? `${assignment[1]}="${assignment[2]?.replaceAll('"', "'")}"` : command;
    return text
      ?.replace(/\$\(shell /g, "$(")
      .replace(/\$\((\w+)\)/g, (_, name: string) => `\${${name}}`)
      .replaceAll("$$", "$");
  });

export const readSystemdUnit: CodeReader = (source, context) =>
  readLines(source, context, (line) => /^\s*(?:Exec\w+|Environment)\s*=\s*[-@+!:]*(.*)/s.exec(line)?.[1]);

export const readProcfile: CodeReader = (source, context) =>
  readLines(source, context, (line) => /^[\w-]+:(.*)/s.exec(line)?.[1]);

export const readDockerfile: CodeReader = (source, context) =>
  readLines(source, context, (line) => {
    const command = /^\s*(?:RUN|CMD|ENTRYPOINT|ENV|HEALTHCHECK.*?CMD)\s+(?:--\S+\s+)*(.*)/is.exec(line)?.[1];
    return command?.startsWith("[") ? command.replace(/^\[|\]\s*$/g, "").replace(/"\s*,(\s*)"/g, '" $1"') : command;
  });

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

export const readPlist: CodeReader = (source, context) => {
  const xml = source.replace(/<!--.*?-->/gs, blank);
  const programs = /<key>Program(?:Arguments)?<\/key>\s*(<array>.*?<\/array>|<string>.*?<\/string>)/gs;
  return [...xml.matchAll(programs)].flatMap(({ 1: value = "", index }) => {
    const words = [...value.matchAll(/<string>(?:<!\[CDATA\[)?(.*?)(?:\]\]>)?<\/string>/gs)].map(({ 1: word = "" }) =>
      word.replace(/&(\w+);/g, (entity, name: string) => ENTITIES[name] ?? entity),
    );
    const line = lineAt(xml, index);
    return placed(argumentHits(words, context), line, line);
  });
};

export const readHtml: CodeReader = (source, context) => {
  const html = source.replace(/<!--.*?-->/gs, blank);
  return [...html.matchAll(/(<script\b[^>]*>)(.*?)<\/script>/gis)].flatMap(({ 1: tag = "", 2: code = "", index }) =>
    placed(context.read("typescript", code), lineAt(html, index + tag.length)),
  );
};

/** Reads the shell that `commandOf` finds in each line as one script, so that variables carry over. */
function readLines(source: string, context: Context, commandOf: (line: string) => string | undefined): Hit[] {
  const lines = source.split(/(?<!\\)\n/);
  return context.read("shell", lines.map((line) => commandOf(line) ?? blank(line)).join("\n"));
}

/** The sends of a program that is given as a list of arguments. */
export function argumentHits(words: string[], context: Context): Hit[] {
  return [...commandHits({ words, certain: true }, context), ...words.flatMap((word) => addressHits(word, context))];
}
