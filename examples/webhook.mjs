// Stands in for a chat or a pager. It prints the title of each message that Dissent posts to it.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

createServer(async (request, response) => {
  const { type, data } = await json(request);
  console.log(`Received ${type}: ${data.title}`);
  response.end();
}).listen(4750, "127.0.0.1", () => console.log("Listening at http://127.0.0.1:4750"));
