import { hash } from "node:crypto";
import { approvalEvent, freezeEvent, gateEvent, scanEvent, sendEvent } from "@/lib/model/events/gate";
import type { NewEvent } from "@/lib/model/events/leaf";
import { labelEvent, type VerdictData, verdictEvent } from "@/lib/model/events/verdicts";
import type { Fields, RowType } from "@/lib/model/rows/fields";
import type { SendFacts } from "@/lib/services/gate/send-facts";

export interface EventParts {
  at: number;
  expires?: number;
  raw?: string;
  sendFacts: SendFacts;
  reasonCode(reason: string): string;
}

/** Splits each type's fields into the data that figures use and the text that can be erased. */
export const TO_EVENT: { [Type in RowType]: (fields: Fields<Type>, parts: EventParts) => NewEvent } = {
  verdict({ error, reason = error, content, input, ...fields }, { at, raw }) {
    const data: VerdictData = fields;
    if (error !== undefined) data.verdict = "error";
    if (content !== undefined && data.content_hash === undefined) {
      data.content_hash = hash("sha256", content);
      data.content_hash_derived = true;
    }
    return verdictEvent.create(at, data, { reason, content, input, raw });
  },
  // A category of several words may be a remark about someone, and so must be erasable.
  label: ({ category, note, ...data }, { at, raw }) =>
    category === undefined || /^[^\s@]{1,48}$/.test(category)
      ? labelEvent.create(at, { ...data, category }, { note, raw })
      : labelEvent.create(at, data, { category, note, raw }),
  gate({ reason, recipients, subject, ...data }, { at, raw, sendFacts, reasonCode }) {
    const derived = { reason: reason && reasonCode(reason), ...sendFacts.ofDecision({ recipients, subject }) };
    return gateEvent.create(at, { ...data, ...derived }, { reason, recipients, subject, raw });
  },
  approval: (data, { at, expires, raw }) => approvalEvent.create(at, { ...data, expires }, { raw }),
  freeze: (data, { at, raw }) => freezeEvent.create(at, data, { raw }),
  send({ recipients, subject, headers, ...data }, { at, raw, sendFacts }) {
    const text = { recipients, subject, headers, raw };
    return sendEvent.create(at, { ...data, ...sendFacts.ofSend(text) }, text);
  },
  scan: ({ findings, ...data }, { at, raw }) =>
    Array.isArray(findings)
      ? scanEvent.create(at, { ...data, findings: findings.length }, { findings, raw })
      : scanEvent.create(at, { ...data, findings }, { raw }),
};
