import type { z } from "zod";

/** A fault in what the user gave us. Its message is shown as it is, so it names the cause and the fix. */
export class UserError extends Error {
  override readonly name = "UserError";

  constructor(
    message: string,
    /** The HTTP status that fits, where the fault arrives in a request. */
    readonly status = 400,
  ) {
    super(message);
  }
}

/** By name, since pages, routes and the CLI each bundle their own copy of the class. */
export function isUserError(error: unknown): error is UserError {
  return error instanceof Error && error.name === "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Parses what a user sent, or refuses it with each fault's field and cause. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join(".")}: ${message}` : message,
  );
  throw new UserError(faults.slice(0, 10).join("; "));
}

/** Whether the disk, and not the request, is at fault: it is full, failing or read-only. */
export function isDiskFault(error: unknown): boolean {
  const { code } = (error ?? {}) as { code?: unknown };
  return typeof code === "string" && /^(SQLITE_(FULL|IOERR|READONLY)|ENOSPC|EDQUOT|EFBIG|EROFS|EIO$)/.test(code);
}
