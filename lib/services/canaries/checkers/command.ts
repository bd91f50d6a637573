import { contentText } from "@/lib/model/canary/content";
import type { CheckerAnswer } from "@/lib/model/canary/planted";
import type { ViaSettings } from "@/lib/model/config/canaries";
import { runCommand } from "@/lib/outbound/command";
import type { CallOptions, Question } from "./call";
import { inconclusive, readReply, shortened } from "./read-reply";

/** Python and Node exit with 1 on an uncaught error, which is also the code that most tools reject with. */
const CRASH = /^Traceback \(most recent call last\):|^Node\.js v\d|^\s+at .+:\d+:\d+\)?$|^Exception in thread /m;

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
  if (!via.exit_codes) return code === 0 ? readReply(stdout, via) : inconclusive(detail, stderr || stdout);

  const reason = shortened(stdout) ?? shortened(stderr);
  if (via.exit_codes.approve.includes(code)) return { outcome: "approve", reason };
  if (!via.exit_codes.reject.includes(code)) return inconclusive(detail, stderr || stdout);
  return CRASH.test(stderr) ? inconclusive("The command crashed.", stderr) : { outcome: "reject", reason };
}
