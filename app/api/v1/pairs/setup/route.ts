import { route } from "@/app/_server/route";
import { pairSetup, setUpPair } from "@/lib/services/setup/pair-setup";

export const POST = route(
  { summary: "Write a pair's claims and design into the config file", roles: ["owner"], body: pairSetup },
  ({ store, body, caller, now }) => setUpPair(store, body, caller.name, now),
);
