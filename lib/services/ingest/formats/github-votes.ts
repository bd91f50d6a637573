import { verdictInReply } from "@/lib/model/replies/read-reply";

/** Most comments are talk, so only one with a line such as `**Verdict:** REJECT` is taken for a judge's reply. */
const VOTE = /^[#*_ ]{0,8}(?:final |overall )?verdict[*_ ]{0,4}:/im;
const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g;
/** Other headings change from one pull request to the next, and would each make a checker. */
const SEAT = /^#{1,4} ((?:\p{L}{1,24} ){1,3}(?:seat|judge|reviewer))\s*$/imu;

/** The vote in a comment, and the seat that cast it where several share one account. An unclear one abstains. */
export function voteIn(comment: string): { verdict: string; seat?: string } | undefined {
  const prose = comment.replace(CODE_BLOCK, "");
  if (!VOTE.test(prose)) return undefined;
  return { verdict: verdictInReply(comment) ?? "abstain", seat: SEAT.exec(prose)?.[1] };
}
