import { z } from "zod";
import { name, oneOrMany } from "@/lib/config/values";

export const gateSettings = z.strictObject({ owner_addresses: oneOrMany(name).default([]) });
