import { someOf } from "@/lib/base/format";
import type { Reconciled } from "@/lib/figures/gate/reconcile";
import type { SendData, SendText } from "@/lib/model/events/gate";
import { BUILT_IN_GATE, STANDING_APPROVAL } from "@/lib/model/events/gate";
import { loggedAddress } from "@/lib/model/send-rules";
import type { Conclusion, ConclusionKind } from "@/lib/model/story";
import type { EventView } from "./event-view";
import type { GateReview } from "./gate-review";
import { messageIdSpellings } from "./pasted-id";

/** One message of a story: a gate allowed it, or it was seen to leave, or both. */
export interface StoryMessage {
  /** How a sentence begins that is about it. */
  name: string;
  events: number[];
  review: GateReview;
  allow?: EventView;
  delivery?: EventView;
  send?: Reconciled;
  /** The events of its sending. A mail that was filed twice has two. */
  copies: EventView[];
}

/** Pairs each allow with the send that the Gate page's reconciliation gives it. */
export function messagesOf(standing: EventView[], reviewOf: (event: EventView) => GateReview): StoryMessage[] {
  const allows = standing.filter(isAllow);
  const sends = standing
    .filter(({ type }) => type === "send")
    .map((event) => ({ event, send: reconciledAs(event, reviewOf(event)) }));
  const message = (first: EventView, allow?: EventView, send?: Reconciled): StoryMessage => {
    const delivery =
      allow && standing.findLast(({ type, data }) => type === "delivery" && data.allowed_by === allow.seq);
    const id = send?.ids[0] ?? first.data.message_id;
    return {
      name: id ? `The message ${id}` : `The message of event ${first.seq}`,
      events: [...new Set([allow, delivery, send, first].flatMap((part) => part?.seq ?? []))],
      review: reviewOf(first),
      allow,
      delivery,
      send,
      copies: sends.flatMap((each) => (send && each.send?.seq === send.seq ? each.event : [])),
    };
  };
  const messages = [
    ...[...new Map(sends.map((each) => [(each.send ?? each.event).seq, each])).values()].map(({ event, send }) =>
      message(
        event,
        allows.find(({ seq }) => seq === send?.decision),
        send,
      ),
    ),
    ...allows.flatMap((allow) => (sends.some(({ send }) => send?.decision === allow.seq) ? [] : message(allow, allow))),
  ];
  return messages.length === 1 ? messages.map((only) => ({ ...only, name: "It" })) : messages;
}

export function gateName(gate: unknown): string {
  return gate === BUILT_IN_GATE ? "the built-in gate" : `the gate “${gate}”`;
}

export function isAllow({ type, data }: EventView): boolean {
  return type === "gate" && data.decision === "allow" && !data.dry_run;
}

/** A mail that was filed twice is reconciled once, under the number of either copy. */
export function reconciledAs({ seq, at, data }: EventView, { audit }: GateReview): Reconciled | undefined {
  const { sends } = audit.reconciliation;
  const own = [data.message_id, data.original_id].flatMap((id) => (id ? messageIdSpellings(String(id)) : []));
  return (
    sends.find((send) => send.seq === seq) ??
    sends.findLast((send) => send.at <= Date.parse(at) && send.ids.some((id) => own.includes(id)))
  );
}

/**
 * A send is matched by its id or hash, whoever it went to. Addresses can be erased, so only a story compares them, and no
 * finding does. A copy may name fewer than were allowed, since it often lacks its Bcc header.
 */
export function otherRecipients({ name, events, allow, copies }: StoryMessage): Conclusion[] {
  if (!allow) return [];
  const gate = gateName(allow.data.gate);
  const about = [...new Set([...events, ...copies.map(({ seq }) => seq)])];
  const allowed = recipientsOf(allow);
  const others = [...new Set(copies.flatMap(recipientsOf))].filter((address) => !allowed.includes(address));
  if (allowed.length > 0 && others.length > 0) {
    const sentence = `${name} was sent to ${someOf(others)}, but ${gate} allowed it only for ${someOf(allowed)}.`;
    return [{ kind: "other_recipient", sentence, events: about }];
  }
  // The digests outlast an erasure, but they cover the subject too.
  const known = digestsOf(allow);
  const differs = (copy: EventView) =>
    (allow.erased || copy.erased) &&
    copy.data.envelope !== allow.data.envelope &&
    digestsOf(copy).some((digest) => !known.includes(digest));
  if (known.length === 0 || !copies.some(differs)) return [];
  const sentence = `${name} was sent with other recipients or another subject than ${gate} allowed. It is not known which, since the text was erased.`;
  return [{ kind: "unknown", sentence, events: about }];
}

function recipientsOf({ text }: EventView): string[] {
  return [...new Set((text as SendText | null)?.recipients?.map(loggedAddress))];
}

function digestsOf({ data }: EventView): string[] {
  const { addressees, envelope } = data as SendData;
  return addressees ?? (envelope ? [envelope] : []);
}

/** What became of a message that no finding names. It is "as approved" only where the logs show each step. */
export function outcomeOf(message: StoryMessage, standing: EventView[]): Conclusion {
  const { name, events, review, allow, delivery, send } = message;
  const it = (kind: ConclusionKind, what: string): Conclusion => ({ kind, sentence: `${name} ${what}.`, events });
  if (send?.state === "to_owner" || (allow?.data.gate === BUILT_IN_GATE && !allow.data.external))
    return it("needed_no_approval", "was addressed to the owner alone, which needs no approval");
  if (send?.state === "by_hand")
    return it("by_hand", "passed no gate, and is set aside as mail that the owner writes by hand");
  if (!allow) return it("unknown", `left, and it is not known whether a gate allowed it: ${whyUnreconciled(review)}`);

  const gate = gateName(allow.data.gate);
  if (!allow.data.external)
    return it("needed_no_approval", `was allowed by ${gate} as internal, which needs no approval`);
  const { token_id, content_hash, action_class, reason, standing: rule } = allow.data;
  const approval = standing.findLast(
    ({ type, at, data }) =>
      type === "approval" && data.gate === allow.data.gate && data.token_id === token_id && at <= allow.at,
  );
  const approved = `approved${approval?.data.approver ? ` by ${approval.data.approver}` : ""}`;
  if (send?.state === "probable") {
    const which = `one that was ${approval ? `${approved} and ` : ""}allowed by ${gate}`;
    return it(
      "probable",
      `is a probable match for ${which}: the subject, recipients and time agree, but no id or hash does`,
    );
  }
  if (!send && delivery?.data.outcome === "failed")
    return it("not_sent", `was allowed by ${gate}, but its delivery failed`);
  if (allow.data.gate === BUILT_IN_GATE && reason === STANDING_APPROVAL)
    return it("needed_no_approval", `was allowed unread, under the standing approval “${rule}”`);
  const log = review.audit.logs.find((each) => each.name === allow.data.gate);
  if (log?.exempt.includes(String(action_class)))
    return it("needed_no_approval", `was allowed by ${gate}, whose class “${action_class}” needs no approval`);
  if (!approval) return it("unknown", `was allowed by ${gate}, whose log does not say whether anyone approved it`);
  if (!content_hash || content_hash !== approval.data.content_hash)
    return it(
      "unknown",
      `was ${approved} and allowed, but ${gate} logged no hash to show that the content was the same`,
    );
  if (send && send.hashes.length > 0 && !send.hashes.includes(String(content_hash))) {
    const why = "it has the allowed message's id, but another content hash";
    return it("unknown", `was ${approved} and sent, and it is not known whether it was changed on the way: ${why}`);
  }
  if (send?.hashes.length === 0)
    return it(
      "allowed_as_approved",
      `was ${approved}, allowed as approved and sent. The sent copy has no hash to compare`,
    );
  return send || delivery?.data.outcome === "sent"
    ? it("sent_as_approved", `was ${approved} and sent as approved`)
    : it(
        "allowed_as_approved",
        `was ${approved}, and ${gate} allowed it as approved. No record of its sending is loaded`,
      );
}

function whyUnreconciled({ audit: { reconciliation } }: GateReview): string {
  if (reconciliation.standings.length === 0) return "no gate's log of that time is loaded";
  const reasons = reconciliation.standings.map(
    ({ gate, missing }) => `the log of ${gate.name} ${missing ? `lacks ${missing}` : "does not cover that time"}`,
  );
  return reasons.join(", and ");
}
