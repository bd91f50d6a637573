import { existsSync } from "node:fs";
import path from "node:path";

/** Public verdict logs that are kept outside the repository. Tests that read them skip where they are absent. */
export const REAL_DATA = path.resolve(
  process.env.DISSENT_REAL_DATA ?? path.join(import.meta.dirname, "../../shared/data"),
);

export const hasRealData = existsSync(path.join(REAL_DATA, "beyond-consensus"));
