import { z } from "zod";
import { checked, event, optionalText, type RecordPart } from "../records";
import type { LogEvent } from "./messages";

const AGENT = "claude-code";

/** Claude Code sends its counts as text. */
const count = z.union([z.int().min(0), z.string().regex(/^\d+$/).transform(Number)], "expected a count");

const common = z.object({
  "session.id": optionalText,
  "event.sequence": count.optional(),
  "event.timestamp": optionalText,
});

const decisionSchema = common.extend({
  decision: z.enum(["accept", "reject"]),
  source: optionalText,
  tool_name: optionalText,
  tool_use_id: optionalText,
  model: optionalText,
});

const hookSchema = common.extend({
  hook_name: z.string().min(1),
  num_success: count,
  num_blocking: count,
  num_non_blocking_error: count.default(0),
  num_cancelled: count.default(0),
  total_duration_ms: count.optional().catch(undefined),
});

/**
 * A tool call's permission: a gate decision and, where the user was asked, their verdict. A hook's verdict is not taken
 * from here, since one that passes in silence is reported as `config` and would seem to reject most of what it sees.
 */
export function toolDecisionParts({ time, attributes }: LogEvent): Iterable<RecordPart> {
  return checked("a Claude Code tool decision", decisionSchema, attributes, function* (call) {
    const { decision, source, tool_name, tool_use_id: proposal, model } = call;
    const shared = { id: idOf(call, proposal), at: call["event.timestamp"] ?? time, proposal, reason: source };
    yield event({ type: "gate", ...shared, gate: AGENT, decision, actor: AGENT, action_class: tool_name }, attributes);
    if (!source?.startsWith("user_")) return;
    const judged = { checker: "user", verdict: source === "user_abort" ? "abstain" : decision };
    yield event({ type: "verdict", ...shared, maker: AGENT, maker_model: model, ...judged }, attributes);
  });
}

/** The joint verdict of the hooks that ran before one tool call. */
export function hookParts({ time, attributes }: LogEvent): Iterable<RecordPart> {
  if (attributes.hook_event !== "PreToolUse") return [{ skipped: "a hook that is not PreToolUse" }];
  return checked("a Claude Code hook result", hookSchema, attributes, function* (hooks) {
    const judged = { checker: hooks.hook_name, verdict: verdictOf(hooks), latency_ms: hooks.total_duration_ms };
    const at = hooks["event.timestamp"] ?? time;
    yield event({ type: "verdict", id: idOf(hooks), at, maker: AGENT, ...judged }, attributes);
  });
}

function verdictOf(hooks: z.infer<typeof hookSchema>): string {
  if (hooks.num_blocking > 0) return "reject";
  if (hooks.num_non_blocking_error + hooks.num_cancelled > 0) return "error";
  return hooks.num_success > 0 ? "approve" : "abstain";
}

function idOf(attributes: z.infer<typeof common>, toolUse?: string): string | undefined {
  const within = toolUse ?? attributes["event.sequence"];
  return within === undefined ? undefined : `${attributes["session.id"] ?? ""}:${within}`;
}
