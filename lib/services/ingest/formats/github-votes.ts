import { VERDICT_WORDS, wordKey } from "@/lib/model/rows/words";

const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g;
/** A line of its own, such as `**Verdict:** REJECT`. A quoted line opens with `>`, and so is none. */
const VOTE = /^[#*_ ]{0,8}(final |overall )?verdict[*_ ]{0,4}:[^\p{L}\n]{0,12}(\p{L}+(?:[_ ]\p{L}+){0,2})/gimu;
/** Other headings change from one pull request to the next, and would each make a checker. */
const SEAT = /^#{1,4} ((?:\p{L}{1,24} ){1,3}(?:seat|judge|reviewer))\s*$/imu;

/** The vote in a comment, and the seat that cast it where several share one account. */
export function voteIn(comment: string): { verdict: string; seat?: string } | undefined {
  const prose = comment.replace(CODE_BLOCK, "");
  const lines = [...prose.matchAll(VOTE)];
  const finals = lines.filter(([, isFinal]) => isFinal);
  const votes = new Set(
    (finals.length > 0 ? finals : lines).map(([, , words = ""]) => VERDICT_WORDS.get(wordKey(words)) ?? words),
  );
  const [verdict] = votes;
  if (verdict === undefined) return undefined;
  return { verdict: votes.size > 1 ? "abstain" : verdict, seat: SEAT.exec(prose)?.[1] };
}
