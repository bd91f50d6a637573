import type { z } from "zod";
import { UserError } from "./errors";

/** Parses what a user sent, or refuses it with each fault's field and cause. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join(".")}: ${message}` : message,
  );
  throw new UserError(faults.slice(0, 10).join("; "));
}
