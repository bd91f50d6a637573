import type { Db } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { importLoadedOtherwise, standingLoadsOf } from "@/lib/store/imports/remapped";
import type { Conversion } from "../row/converter";
import { cannotRead, type PlannedPart } from "./plan";
import { batchesOf } from "./reading";

const SAMPLED_ROWS = 200;

/**
 * A row is known by its fields as mapped, so a file that is loaded again under another mapping would count twice. This
 * refuses it before anything is stored, going by its first rows.
 */
export async function refuseDoubling(db: Db, part: PlannedPart, conversion: Conversion): Promise<void> {
  // In another tool's format, an event's fields also come from outside the text that it keeps.
  if (part.format !== "json" && part.format !== "csv") return;
  if (standingLoadsOf(db, part).length === 0) return;
  const earlier = importLoadedOtherwise(db, part, await firstEvents(part, conversion));
  if (!earlier) return;
  throw new UserError(
    `Nothing was stored: ${earlier} loaded ${part.file} with another mapping, so its rows would count twice. ` +
      `Retract it first, on its page or with: dissent retract ${earlier} --reason "Wrong mapping"`,
    409,
  );
}

async function firstEvents(part: PlannedPart, conversion: Conversion) {
  try {
    for await (const { batch } of batchesOf(part, conversion, SAMPLED_ROWS)) {
      // One line can give several events, and the last line's may not all be here.
      const lastLine = batch.isLast ? undefined : batch.events.at(-1)?.line;
      return batch.events.filter(({ line }) => line !== lastLine);
    }
    return [];
  } catch (error) {
    throw cannotRead(part.file, error);
  }
}
