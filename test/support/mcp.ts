import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CLI } from "./cli";

/** The official client, talking to a `dissent mcp` of its own. */
export async function mcpClient(args: string[], env: Record<string, string> = {}) {
  const client = new Client({ name: "test", version: "1" });
  /** A line on standard output that is not protocol arrives here. */
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, ...args], env, stderr: "ignore" }),
  );
  return {
    client,
    errors,
    /** Gives the tool's answer, or its text as `error`. */
    async call(name: string, input: Record<string, unknown> = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
      return isError ? { error: text } : JSON.parse(text);
    },
  };
}
