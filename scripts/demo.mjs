import { ensureDependencies } from "./lib/install.mjs";
import { run, script } from "./lib/run.mjs";

ensureDependencies();
run(script("build.mjs", "--if-stale"));

// In this process, so that Ctrl-C and the exit code are the demo's own.
process.argv.splice(2, 0, "demo");
await import("../dist/cli.js");
