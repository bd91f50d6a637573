import { z } from "zod";
import { probability } from "@/lib/config/values";

export const alertSettings = z.strictObject({ false_alarms_per_year: probability.default(0.05) });
