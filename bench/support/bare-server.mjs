// The least that a server can do for a posted verdict: parse it, and commit it as durably as Dissent does.
import { createServer } from "node:http";
import Database from "better-sqlite3";

const db = new Database(process.argv[2]);
db.pragma("journal_mode = WAL");
db.pragma("synchronous = FULL");
db.exec("CREATE TABLE verdicts (at, proposal, maker, checker, verdict, reason)");
const insert = db.prepare("INSERT INTO verdicts VALUES (@at, @proposal, @maker, @checker, @verdict, @reason)");

const server = createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    insert.run(JSON.parse(Buffer.concat(chunks)));
    response.setHeader("content-type", "application/json").end('{"accepted":1}');
  });
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
