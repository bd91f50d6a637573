import { verdicts } from "@/test/support/verdicts";
import type { Product } from "./product";

let rowsWritten = 0;

/** Loads batches of verdicts through `dissent ingest`. */
export async function ingestVerdicts(product: Product, ...batches: Parameters<typeof verdicts>[0][]): Promise<void> {
  const rows = batches
    .flatMap(verdicts)
    .map(({ at, data }) => JSON.stringify({ at: new Date(at), proposal: `p-${++rowsWritten}`, ...data }));
  const { code, stderr } = await product.run(["ingest", product.write("verdicts.jsonl", rows.join("\n"))]);
  if (code !== 0) throw new Error(stderr);
}
