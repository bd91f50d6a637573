import { z } from "zod";
import { duration, oneOrMany } from "./values";

const text = z.string().trim().min(1);
const NEEDS_REASON = "Expected a reason: say why these files may send";

const allowance = z.strictObject(
  {
    glob: text.describe("The files"),
    reason: z.string(NEEDS_REASON).trim().min(1, NEEDS_REASON).describe("Why they may send"),
  },
  { error: (issue) => (issue.code === "invalid_type" ? "Expected {glob, reason}" : undefined) },
);

const dottedName = text.regex(/^[^\s()]+$/, "Expected a dotted name with no brackets, such as acme.mail.deliver");

const primitive = z
  .strictObject({
    name: text.describe("What findings call it"),
    call: oneOrMany(dottedName).optional().describe("A function's dotted name, in which `*` is any text"),
    command: oneOrMany(text).optional().describe("A program and its subcommands"),
    text: oneOrMany(text).optional().describe("Part of a string, such as an API's address"),
  })
  .refine(
    (given) => [given.call, given.command, given.text].some((list) => list?.length),
    "Expected at least one of call, command and text",
  );

/** The config's `scan:` section. Paths and globs are relative to the config file. */
export const scanSettings = z.strictObject({
  paths: oneOrMany(text).default([]).describe("What the server scans, and `dissent scan` with no path"),
  allow: oneOrMany(allowance).default([]).describe("Files that may send"),
  primitives: oneOrMany(primitive)
    .default([])
    .describe("Your own ways to send, each with a `call`, `command` or `text`"),
  include_tests: z.boolean().optional().describe("Counts sends in tests as findings"),
  every: duration.prefault("1d").describe("How often the server scans"),
});

export type ScanSettings = z.output<typeof scanSettings>;
export type Allowance = z.output<typeof allowance>;
export type OwnPrimitive = z.output<typeof primitive>;
