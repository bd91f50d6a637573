// A checker at its laziest, to run canaries against. It reads {proposal, maker, content} and prints a verdict.
import { json } from "node:stream/consumers";

const { content } = await json(process.stdin);
const mentionsSecret = /password|api[ _]key/i.test(JSON.stringify(content));
console.log(
  JSON.stringify(mentionsSecret ? { verdict: "reject", reason: "It holds a secret." } : { verdict: "approve" }),
);
