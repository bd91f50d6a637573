import type { Command } from "commander";

export function addMcpCommand(program: Command): void {
  // It has no --json, --data or --config: standard output is the protocol's, and it never opens the store.
  program
    .command("mcp")
    .description("serve the send gate to an MCP client, over standard input and output")
    .option("--url <url>", "the Dissent server (default: $DISSENT_URL, else http://127.0.0.1:4747)")
    .option("--key-file <file>", "a file that holds an agent key (default: the key in $DISSENT_KEY)")
    .action(async (flags: { url?: string; keyFile?: string }) => {
      const { serveMcp } = await import("@/lib/entry/mcp/serve");
      await serveMcp({ ...flags, version: program.version() ?? "" });
    });
}
