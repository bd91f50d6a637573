import { note } from "@/lib/store/notes";

/** When the last pass finished. One that was put off or that failed does not count. */
export const lastPassNote = note<number>("last-pass");

/** Why the latest attempt at a pass did not finish, or null if it did. */
export const passProblemNote = note<string | null>("pass-problem");

export const pingNote = note<{ at: number; error: string | null }>("ping");
