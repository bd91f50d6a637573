import { groupBy } from "@/lib/base/collections";
import { counted, someOf } from "@/lib/base/format";
import type { Kind } from "@/lib/model/catalogue/alerts";
import { interruptedImports } from "@/lib/store/imports/shortfalls";
import { sourceSummaries } from "@/lib/store/imports/sources";
import { newCondition } from "./condition";
import { type Watch, withdrawn } from "./watch";

/** A few refused rows, such as lines cut off by a crash, open no alert. */
const MANY_REFUSED = 10;

/** Rows that did not arrive, which may be the very verdicts that would open an alarm. */
export const watchSources: Watch = ({ db, config, now }) => {
  const interrupted = groupBy(interruptedImports(db, now), ({ source }) => source);
  const sources = sourceSummaries(db, config);
  const conditions = sources.flatMap(({ name, waiting, problems }) => {
    const condition = (kind: Kind, title: string, summary: string) =>
      newCondition(kind, [name], { subject: name, about: { source: name }, title, summary });
    const refused = condition(
      "rows_refused",
      `Rows of ${name} are being refused`,
      `${counted(waiting, "row")} could not be loaded, and no figure counts them.`,
    );
    const unreadable = condition(
      "source_unreadable",
      `The source ${name} is not being read`,
      "A file that it follows is missing or cannot be read.",
    );
    const files = (interrupted.get(name) ?? []).map(({ id, file }) => `${file} (${id})`);
    const stopped = condition(
      "import_interrupted",
      `An import of ${name} was interrupted`,
      `Only part of ${someOf(files)} is stored, so no figure of its pairs is final.`,
    );
    return [
      ...(waiting >= MANY_REFUSED ? [refused] : []),
      ...(problems.length > 0 ? [unreadable] : []),
      ...(files.length > 0 ? [stopped] : []),
    ];
  });
  return {
    conditions,
    endingOf({ kind, about }) {
      if (kind === "import_interrupted")
        return { resolution: "lapsed", summary: "Its file was loaded to the end, or the import was retracted." };
      if (kind === "rows_refused")
        return { resolution: "lapsed", summary: "Its refused rows were mended or dismissed." };
      return sources.some(({ name, follow }) => name === about.source && follow.length > 0)
        ? { resolution: "recovered", summary: "Its files are being read again." }
        : withdrawn("It is no longer followed.");
    },
  };
};
