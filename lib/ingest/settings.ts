import { z } from "zod";

export const sourceSettings = z.strictObject({ map: z.record(z.string(), z.string()).default({}) });
