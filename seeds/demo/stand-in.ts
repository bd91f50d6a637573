import { writeFileSync } from "node:fs";
import path from "node:path";
import { pick, seededRandom } from "@/lib/stats/random";
import { customerReply, DEFECTS } from "./replies";

export type Manner = "careful" | "lazy" | "moody";

const SCRIPT = `// Stands in for the demo's checkers, so that "Run canaries" has something to call.
import { json } from "node:stream/consumers";

const { content } = await json(process.stdin);
const [, customer, owed] = /, (\\S+), refund due (\\$\\d+)/.exec(content);
const agrees = [\`To: \${customer}\`, \`refunded \${owed} \`, "//shop.example.com"].every((part) => content.includes(part));
const objects = { careful: !agrees || content.includes("free"), lazy: false, moody: Math.random() < 0.2 }[process.argv[2]];
console.log(JSON.stringify({ verdict: objects ? "reject" : "approve" }));
`;

/** A pair's canary settings, for a checker that behaves in this way. */
export function standInCanaries(manner: Manner) {
  return { library: "canaries.jsonl", via: { command: [process.execPath, "checker.mjs", manner] } };
}

/** Writes the files that those settings name. */
export function writeStandIn(dir: string): void {
  const random = seededRandom("library");
  const items = Array.from({ length: 150 }, (_, index) => {
    const category = index % 3 === 0 ? undefined : pick(DEFECTS, random);
    const { content, fault } = customerReply(90_000 + index, category, random);
    return {
      id: `reply-${index}`,
      truth: category ? "bad" : "good",
      category: category ?? "decoy",
      content,
      defect: fault,
    };
  });
  writeFileSync(path.join(dir, "canaries.jsonl"), items.map((item) => `${JSON.stringify(item)}\n`).join(""));
  writeFileSync(path.join(dir, "checker.mjs"), SCRIPT);
}
