import { readFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { messageOf, UserError } from "@/lib/base/errors";
import { Dissent } from "@/lib/entry/client/client";
import { DissentError, Unreachable } from "@/lib/entry/client/errors";
import { addTools, INSTRUCTIONS } from "./tools";

const MAKE_A_KEY = "`dissent keys create --role agent --name NAME` makes one.";
/** Under the minute after which the SDK's client gives up, so that the model is told what is known. */
const REQUEST_TIMEOUT_MS = 50_000;
const START_TIMEOUT_MS = 3000;

/** `dissent mcp`. It starts while the server is down, since a client starts it once for a whole session. */
export async function serveMcp({ url, keyFile, version }: { url?: string; keyFile?: string; version: string }) {
  const key = (keyFile ? readFileSync(keyFile, "utf8") : process.env.DISSENT_KEY)?.trim();
  // Checked here, since fetch would quote a key that cannot be a header, and its errors reach the model.
  if (!key || !/^[!-~]+$/.test(key)) {
    throw new UserError(`This needs an agent key, in DISSENT_KEY or a --key-file. ${MAKE_A_KEY}`);
  }
  let isAgent = false;
  async function gate(timeoutMs = REQUEST_TIMEOUT_MS): Promise<Dissent> {
    const client = new Dissent({ url, key, timeoutMs });
    isAgent ||= (await client.whoami()).role === "agent";
    if (isAgent) return client;
    throw new DissentError(
      `This is an owner's key, with which an agent could approve its own drafts. Use an agent key: ${MAKE_A_KEY}`,
    );
  }

  await gate(START_TIMEOUT_MS).catch((error) => {
    if (!(error instanceof Unreachable)) throw new UserError(messageOf(error));
    console.error(`dissent: ${error.message}. Each tool call will try again.`);
  });
  serveStdio(() => {
    const server = new McpServer({ name: "dissent", version }, { instructions: INSTRUCTIONS });
    addTools(server, gate);
    return server;
  });
}
