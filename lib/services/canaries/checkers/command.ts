import { contentText } from "@/lib/model/canary/content";
import type { CheckerAnswer } from "@/lib/model/canary/planted";
import type { ViaSettings } from "@/lib/model/config/canaries";
import { hasStackTrace, runCommand } from "@/lib/outbound/command";
import { answerIn, inconclusive, shortened } from "./answer";
import type { CallOptions, Question } from "./call";

export async function askCommand(
  argv: string[],
  via: ViaSettings,
  question: Question,
  options: CallOptions,
): Promise<CheckerAnswer> {
  const { dir, ...limits } = options;
  const input = via.input === "content" ? contentText(question.content) : `${JSON.stringify(question)}\n`;
  const { code, stdout, stderr, detail } = await runCommand(argv, { ...limits, input, cwd: dir, env: via.env });
  if (code === null) return inconclusive(detail, stderr);
  if (!via.exit_codes) return code === 0 ? answerIn(stdout, via, "program") : inconclusive(detail, stderr || stdout);

  const reason = shortened(stdout) ?? shortened(stderr);
  if (via.exit_codes.approve.includes(code)) return { outcome: "approve", reason };
  if (!via.exit_codes.reject.includes(code)) return inconclusive(detail, stderr || stdout);
  return hasStackTrace(stderr) ? inconclusive(`The command crashed. ${detail}`, stderr) : { outcome: "reject", reason };
}
