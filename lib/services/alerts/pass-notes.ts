import { z } from "zod";
import { note } from "@/lib/store/work/notes";

/** When the last pass finished. One that was put off or that failed does not count. */
export const lastPassNote = note("last-pass", z.number());

/** Why the latest attempt at a pass did not finish, or null if it did. */
export const passProblemNote = note("pass-problem", z.string().nullable());

export const pingNote = note("ping", z.object({ at: z.number(), error: z.string().nullable() }));
