export { type ClientOptions, Dissent, type LoggedVerdict, type Message } from "./client/client";
export { DissentError, NotDelivered, Refused, Unreachable } from "./client/errors";
export type { DraftReceipt, DraftState, DraftStatus, GateAnswer } from "./gate/api";
export { contentHash, type HashedContent } from "./gate/content-hash";
export { VERDICTS, type Verdict } from "./ledger/events";
export type { Report } from "./report/types";
