import { z } from "zod";
import { channelList } from "./channels";
import { httpUrl, probability } from "./values";

export const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"] as const;

const digestTime = z.strictObject(
  {
    day: z.string().toLowerCase().pipe(z.enum(WEEKDAYS)).default("monday").describe("The day of the week"),
    hour: z.int().min(0).max(23).default(8).describe("The hour, in the configured zone"),
  },
  "Expected true, false, or a time such as { day: monday, hour: 8 }",
);

export const alertSettings = z.strictObject({
  false_alarms_per_year: probability
    .default(0.05)
    .describe("The most false alarms that each alarm may be expected to give in a year"),
  on_below: z
    .boolean()
    .default(false)
    .describe(
      "Also alert when the last seven days are under the floor. A pair exactly at its floor is so every other week.",
    ),
  channels: channelList.default([]).describe("Where messages go"),
  ping: httpUrl
    .optional()
    .describe(
      "A dead-man's switch. It gets a POST after each finished pass, and at most three a minute from the server.",
    ),
  digest: z
    .preprocess((value) => (value === true ? {} : value || null), digestTime.nullable())
    .prefault(true)
    .describe("When last week's review is sent. `false` sends none."),
});
