import { z } from "zod";
import { evidenceFilter } from "@/lib/model/evidence-filter";
import { EXPORT_FORMATS } from "./export";

const size = (fallback: number) => z.coerce.number().int().min(1).max(1000).default(fallback);

/** Strict, since a misspelt filter that was ignored would look like an answer. */
export const pageQuery = evidenceFilter
  .extend({ cursor: z.string().regex(/^\d+$/, "Expected the last page's next_cursor").optional(), limit: size(100) })
  .strict();

export const sampleQuery = evidenceFilter.extend({ seed: z.string().min(1), size: size(25) }).strict();

export const exportQuery = evidenceFilter.extend({ format: z.enum(EXPORT_FORMATS).default("jsonl") }).strict();

export const countQuery = evidenceFilter.extend({ most: z.coerce.number().int().min(1).optional() }).strict();
