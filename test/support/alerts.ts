import { writeFileSync } from "node:fs";
import type { Store } from "@/lib/store/store";

/** The bytes 0 to 31. It guards nothing. */
export const SIGNING_KEY = `whsec_${Buffer.from(Array.from({ length: 32 }, (_, byte) => byte)).toString("base64")}`;

export const HOSTILE_NAME = "<!channel> <img src=x onerror=alert(1)> =1+1";

/** JSON is YAML. */
export function writeConfig({ configFile }: Store, settings: object): void {
  writeFileSync(configFile, JSON.stringify(settings));
}
