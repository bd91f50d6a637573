import { z } from "zod";
import { evidenceFilter } from "@/lib/model/evidence-filter";
import { EXPORT_FORMATS } from "./export";
import { SAMPLE_SIZE } from "./sample";

const size = z.coerce.number().int().min(1).max(1000);
const seed = z.string().min(1);
const through = z.coerce.number().int().min(1).optional().describe("Draw only from the events up to this number");

/** Strict, since a misspelt filter that was ignored would look like an answer. */
export const pageQuery = evidenceFilter
  .extend({
    cursor: z.string().regex(/^\d+$/, "Expected the last page's next_cursor").optional(),
    limit: size.default(100),
  })
  .strict();

export const sampleQuery = evidenceFilter.extend({ seed, size: size.default(SAMPLE_SIZE), through }).strict();

export const exportQuery = evidenceFilter
  .extend({ format: z.enum(EXPORT_FORMATS).default("jsonl"), seed: seed.optional(), size: size.optional(), through })
  .strict()
  .refine((query) => query.seed || !(query.size || query.through), "A sample's `size` and `through` need its `seed`.");

export const countQuery = evidenceFilter.extend({ most: z.coerce.number().int().min(1).optional() }).strict();
