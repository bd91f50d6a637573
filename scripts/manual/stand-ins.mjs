import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";

/** Stands in for the services, secrets and system folders that the guides name. */
export async function startStandIns() {
  const chat = createServer((request, response) => request.resume().on("end", () => response.end("ok")));
  await once(chat.listen(0, "127.0.0.1"), "listening");
  const address = `127.0.0.1:${chat.address().port}`;
  return {
    putInto: (text, data) =>
      text
        .replace("SLACK_WEBHOOK_URL=...", `SLACK_WEBHOOK_URL=http://${address}`)
        // No guide approves a draft, so no mail is sent there.
        .replace(/SMTP_URL=\S+/, `SMTP_URL=smtp://${address}`)
        .replace("sudo -u dissent ", "")
        .replace(/\/var\/(lib\/dissent|log)/g, data),
    close: () => chat.close(),
  };
}

/** Puts in a home folder what the guides take a reader to have: Claude Code with a hook, and an agent that mails. */
export function furnish(home) {
  const hook = { type: "command", command: "python3 ~/.claude/hooks/guard.py" };
  const files = {
    ".claude/settings.json": JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [hook] }] } }),
    ".claude/hooks/guard.py": 'import sys\nsys.exit(2 if "rm -r" in sys.stdin.read() else 0)\n',
    ".claude/projects/app/session.jsonl": transcript(),
    "agents/digest.py":
      'import smtplib\nsmtplib.SMTP("localhost").sendmail("me@example.com", "ann@example.com", "Hi")\n',
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    writeFileSync(path.join(home, name), text);
  }
}

/** One tool call, which the user allowed. */
function transcript() {
  const common = { parentUuid: null, isSidechain: false, sessionId: "s1", timestamp: "2026-09-01T09:00:00Z" };
  const call = { type: "tool_use", id: "call-1", name: "Bash", input: { command: "ls" } };
  const result = { type: "tool_result", tool_use_id: call.id, content: "" };
  const permissionDecision = { decision: "accept", source: "user_temporary" };
  const lines = [
    { ...common, type: "assistant", message: { content: [call] } },
    { ...common, type: "user", message: { role: "user", content: [result] }, permissionDecision },
  ];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}
