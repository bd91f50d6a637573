import { partyOf } from "@/lib/config/pairs";
import type { Config } from "@/lib/config/schema";
import type { Party } from "./axes";

/** What is known of a party. The inbox logs its verdicts as `owner`, who is a person unless the config says more. */
export function describeParty(config: Config, name: string): Party {
  const party = partyOf(config, name);
  return { name, kind: name === "owner" && !party?.model ? "human" : undefined, ...party };
}
