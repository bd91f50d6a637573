// Preloaded into the product. SIGUSR2 stops its main thread, as a long page would, for as long as the file STALL_FILE exists.
import { existsSync, writeFileSync } from "node:fs";

process.on("SIGUSR2", () => {
  writeFileSync(process.env.STALL_FILE, "");
  while (existsSync(process.env.STALL_FILE)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
});
