import { route } from "@/app/_server/route";
import { signOff, signOffRequest } from "@/lib/services/review/actions";

export const POST = route(
  { summary: "Sign a week off, putting its figures and config in the ledger", roles: ["owner"], body: signOffRequest },
  ({ store, body, caller, now }) => signOff(store, body, caller.name, now),
);
