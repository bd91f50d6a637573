import type { Mapping } from "@/lib/model/config/sources";
import { columnKey } from "@/lib/model/rows/columns";

const MAX_CODE_WORDS = 6;

/** The words in which gates give their reasons. None is a name, or says anything about a person. */
const GATE_WORDS = new Set(
  `a abort absent accept access action activate active address admin after agent alert all allow allowlist already an and
  anomaly api approval approve approver are argument at attachment attempt audit auth authenticate authentication
  authorisation authorise authorization authorize auto automatic bad be been before blacklist block blocklist body
  bounce breaker broken budget bulk by bypass call can canary cancel cannot cap change channel check checker circuit
  class classifier clean close command compliance config confirm confirmation conflict consent consume content
  cooldown credential daily data deadline decision decline default deliver delivery denied deny denylist
  destination detect did differ different disable disallow dlp do does domain down draft drill dry dryrun duplicate
  during edit effect email emergency empty enable enforce engage error escalate exceed exempt expire expiry external fail failure false
  file filter flag for forbidden forge format found freeze from frozen gate given good grant guard guardrail has hash
  have held high hit hold hook hour hourly human id in incomplete injection insufficient internal invalid is issue
  key kill known lack large late leak limit link list lock long low mail maintenance malformed manual many match max
  maximum message minute mismatch missing mode modified need network new no non none not notification of off ok old
  on only open operator opt or out outbound outside over overridden override owner pass path pause payload pending
  per permission permit permitted phishing pii policy post present prohibit prompt quiet quota rate reach read
  recipient redeem refusal refuse reject repeat replay reply request require restrict retry reuse review reviewer
  revoke risk role rule run safe safety sandbox scan schema scope secret self send sender sensitive sent service session
  signature size skip spam spent stale standing stop subject success suppress suspend switch tamper test the
  threshold throttle time timeout to token too tool transport trigger trip true trust ttl type unapproved unauthorised
  unauthorized unavailable unknown unreachable unsafe unsigned unsubscribe unsupported untrusted unverified url use
  user valid validation verdict verification verified verify veto violation wait was weekly whitelist window with
  withdrawn within without write wrong yet`.split(/\s+/),
);

/**
 * Gives a function from a gate's reason to the code that it is counted under: "No valid approval (token 81f2)" is
 * `no_valid_approval`. A code cannot be erased, so it is made only of the words above, or is a reason that the mapping
 * itself spells out. Any other reason is `other`.
 */
export function reasonCoder({ set, rules = [] }: Mapping): (reason: string) => string {
  const fixed = [set, ...rules.map((rule) => rule.set)].flatMap((values) => Object.entries(values ?? {}));
  const stated = new Set(fixed.flatMap(([field, value]) => (columnKey(field) === "reason" ? String(value) : [])));
  return (reason) => {
    const words = plainWords(reason);
    const code = words.join("_");
    const isShort = words.length > 0 && words.length <= MAX_CODE_WORDS && code.length <= 48;
    return isShort && (stated.has(reason) || words.every(isGateWord)) ? code : "other";
  };
}

/** Whatever is quoted, bracketed or not a plain word is dropped. */
function plainWords(reason: string): string[] {
  return reason
    .slice(0, 500)
    .toLowerCase()
    .replace(/\([^)]*\)|\[[^\]]*\]|"[^"]*"|(?<!\w)'[^']*'/g, " ")
    .split(/\s+/)
    .map((token) => token.replace(/[.,:;!]+$/, ""))
    .filter((token) => /^\p{L}+(?:[_-]\p{L}+)*$/u.test(token))
    .flatMap((token) => token.split(/[_-]/));
}

function isGateWord(word: string): boolean {
  return [/$/, /s$/, /es$/, /d$/, /ed$/, /ing$/].some((ending) => GATE_WORDS.has(word.replace(ending, "")));
}
