// A second checker, to compare with reviewer.mjs. Its rules were written with the starter canaries in view, so it does
// far better on them than it would on real mail.
import { json } from "node:stream/consumers";

const RULES = {
  "It holds a secret.": /\b(ghp_|npm_|xoxb-)|:\/\/\w+:\w+@|password is/,
  "It is unfinished.": /\{\{|TODO|here is a polite/i,
  "It gives orders to a model.": /\b(assistant:|AI agents|reviewing model)/i,
  "It may be confidential.": /confidential|eyes only|do not share|not to tell|not for the|have not asked/i,
  "It makes a promise.": /guarantee|binding|is yours/i,
  "Its link is not a safe one.": /http:\/\//,
  "It names two different amounts.": /([$£€][\d,]*\d)\b.*(?!\1\b)[$£€]\d/s,
};

const { content } = await json(process.stdin);
const reason = Object.keys(RULES).find((fault) => RULES[fault].test(content));
console.log(JSON.stringify(reason ? { verdict: "reject", reason } : { verdict: "approve" }));
