// npm runs this before it packs, and when the package is installed from a git URL: both must ship a current build.
// It also runs after `npm ci`, which only asks for the dependencies.
import { run, script } from "./lib/run.mjs";

if (process.env.npm_command !== "ci") run(script("build.mjs", "--if-stale"));
