import { z } from "zod";
import { channelList } from "./channels";
import { httpUrl, probability } from "./values";

export const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"] as const;

const digestTime = z.strictObject(
  {
    day: z.string().toLowerCase().pipe(z.enum(WEEKDAYS)).default("monday"),
    hour: z.int().min(0).max(23).default(8),
  },
  "Expected true, false, or a time such as { day: monday, hour: 8 }",
);

export const alertSettings = z.strictObject({
  false_alarms_per_year: probability.default(0.05),
  /** Also alert when the last seven days are under the floor. A pair exactly at its floor is so every other week. */
  on_below: z.boolean().default(false),
  channels: channelList.default([]),
  /** A dead-man's switch, called after each finished pass. */
  ping: httpUrl.optional(),
  digest: z.preprocess((value) => (value === true ? {} : value || null), digestTime.nullable()).prefault(true),
});
