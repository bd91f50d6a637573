/** The checker that stands for all the hooks in Claude Code's telemetry, which does not say which of them acted. */
export const CLAUDE_CODE_HOOKS = "claude-code-hooks";

/** Verdicts that version 0.1.0 stored are under each hook's event and tool. */
export function isHookTelemetry(checker: string): boolean {
  return checker === CLAUDE_CODE_HOOKS || checker.startsWith("PreToolUse:");
}
