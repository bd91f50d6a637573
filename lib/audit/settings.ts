import { z } from "zod";
import { name, oneOrMany } from "@/lib/config/values";

export const auditedGateSettings = z.strictObject({ token_exempt: oneOrMany(name).default([]) });
