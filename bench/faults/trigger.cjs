// Loaded into a `dissent` process with --require. It counts the statements that change the store, and just before the
// chosen one it either dies, or asks its parent for a kill that lands within that statement or soon after.
const { writeSync } = require("node:fs");
const Database = require("better-sqlite3");

const REPORT_FD = 3;
const chosen = Number(process.env.FAULT_STATEMENT);
let count = 0;

function counting(prototype, method) {
  const original = prototype[method];
  prototype[method] = function (...args) {
    if (++count === chosen) {
      if (process.env.FAULT_BY === "self") process.kill(process.pid, "SIGKILL");
      writeSync(REPORT_FD, "kill\n");
    }
    return original.apply(this, args);
  };
}

counting(Object.getPrototypeOf(new Database(":memory:").prepare("SELECT 1")), "run");
counting(Database.prototype, "exec");
process.on("exit", () => writeSync(REPORT_FD, `${count}\n`));
