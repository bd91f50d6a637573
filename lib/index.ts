export { VERDICTS, type Verdict } from "./ledger/events";
export type { Report } from "./report/types";
