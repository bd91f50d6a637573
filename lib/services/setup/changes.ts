import { structuredPatch } from "diff";
import { stringify } from "yaml";
import type { Db } from "@/db/connection";
import { pairName } from "@/lib/base/format";
import type { PairName } from "@/lib/model/config/pairs";
import { configVersions } from "@/lib/store/queries/config";

export interface ConfigChange {
  seq: number;
  at: number;
  /** The key or login that made it. Null for an edit of the file. */
  by: string | null;
  isFirst: boolean;
  /** The pairs whose own settings it changed, since their names may lie outside the lines shown. */
  pairs: string[];
  /** Runs of lines, each starting with "+", "-" or a space. None where only a secret changed. */
  hunks: string[][];
}

type Version = Pick<ReturnType<typeof configVersions>[number], "data" | "text">;

/** A page of the config's history, newest first, each version as its difference from the one before. */
export function configChanges(db: Db, { offset, limit }: { offset: number; limit: number }) {
  const versions = configVersions(db).reverse();
  const changes = versions.slice(offset, offset + limit).map((version, index): ConfigChange => {
    const before = versions[offset + index + 1];
    // Erasing one version's private outline is no change of config.
    const withPrivate = version.text !== null && before?.text !== null;
    const { seq, at, origin } = version;
    return {
      seq,
      at,
      by: origin.key ?? null,
      isFirst: !before,
      pairs: before ? changedPairs(before, version) : [],
      hunks: hunksOf(before, version, withPrivate),
    };
  });
  return { changes, total: versions.length, current: versions[0] ? textOf(versions[0], true) : "" };
}

/** What an edit would change, for someone who must make it by hand. It holds no private setting. */
export function describeEdit(db: Db, { data }: Pick<Version, "data">): string {
  const [before, after] = [configVersions(db).at(-1), { data, text: null }];
  const pairs = before ? changedPairs(before, after) : [];
  const lines = hunksOf(before, after, false).map((hunk) => hunk.join("\n"));
  return [...pairs.map((pair) => `For ${pair}:`), lines.join("\n…\n")].join("\n");
}

function hunksOf(before: Version | undefined, after: Version, withPrivate: boolean): string[][] {
  const [old, current] = [before ? textOf(before, withPrivate) : "", textOf(after, withPrivate)];
  return structuredPatch("", "", old, current, "", "", { context: 3 }).hunks.map(({ lines }) => lines);
}

function changedPairs(before: Version, after: Version): string[] {
  const [old = [], current = []] = [before, after].map(({ data }) => (data.settings.pairs ?? []) as PairName[]);
  const notIn = (others: PairName[]) => {
    const texts = new Set(others.map((pair) => JSON.stringify(pair)));
    return (pair: PairName) => !texts.has(JSON.stringify(pair));
  };
  return [...new Set([...current.filter(notIn(old)), ...old.filter(notIn(current))].map(pairName))];
}

/** The recorded settings as YAML. It is not the file: comments are not recorded, and secrets only in outline. */
function textOf({ data, text }: Version, withPrivate: boolean): string {
  const settings = { ...data.settings, ...(withPrivate && text?.private) };
  return Object.keys(settings).length === 0 ? "" : stringify(settings, { lineWidth: 0, aliasDuplicateObjects: false });
}
