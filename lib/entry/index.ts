export { VERDICTS, type Verdict } from "@/lib/model/events/verdicts";
export { contentHash, type HashedContent } from "@/lib/model/message/content-hash";
export type { Report } from "@/lib/model/report";
export type { DraftReceipt, DraftState, DraftStatus, GateAnswer, OwnDraft } from "@/lib/services/gate/api";
export { type Canary, type ClientOptions, Dissent, type LoggedVerdict, type Message } from "./client/client";
export { DissentError, NotDelivered, Refused, Unreachable } from "./client/errors";
