import { z } from "zod";

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 } as const;
const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d|w)$/i;
const NEEDS_UNIT = "Expected a length of time with its unit, such as 30s, 10m, 12h or 7d";

/** "30s", "10m" or "7d", read as milliseconds. */
export const duration = z
  .string(NEEDS_UNIT)
  .regex(DURATION, NEEDS_UNIT)
  .transform((text) => {
    const [, amount, unit = ""] = DURATION.exec(text.toLowerCase()) ?? [];
    return Math.round(Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS]);
  })
  .refine((milliseconds) => milliseconds > 0, "Expected a length of time above zero");

const STRICTLY_BETWEEN = "Expected a number strictly between 0 and 1: write 5% as 0.05";

export const probability = z.number(STRICTLY_BETWEEN).gt(0, STRICTLY_BETWEEN).lt(1, STRICTLY_BETWEEN);

/** YAML reads `version: 7` as a number, and the user meant a name. Names are normalised as those in logs are. */
export const name = z.union([z.string().trim().normalize().min(1), z.number().transform(String)], "Expected a name");

export const httpUrl = z.url({ protocol: /^https?$/, error: "Expected an address starting with http:// or https://" });

/** A list that may be written as its single item. */
export function oneOrMany<Item extends z.ZodType>(item: Item) {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
}
