import { note } from "@/lib/store/notes";

/** What stands in the way of each followed source just now. */
export const followProblems = note<Record<string, string[]>>("follow-problems");
