import { z } from "zod";
import { name, oneOrMany } from "@/lib/config/values";

/** The top-level `canaries` section. */
export const canarySettings = z.strictObject({});

export const pairCanarySettings = z.strictObject({ library: oneOrMany(name).optional() });
