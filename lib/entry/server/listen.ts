import { once } from "node:events";
import type { Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";

import { messageOf, UserError } from "@/lib/base/errors";

const CLOSE_GRACE_MS = 5_000;

export interface ListenOptions {
  /** 0 takes any free port. */
  port: number;
  host: string;
}

export interface Listening {
  port: number;
  url: string;
}

export async function listen(server: Server, { port, host }: ListenOptions): Promise<Listening> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new UserError(whyNotListening(error, { port, host }));
  }
  const address = server.address() as AddressInfo;
  return { port: address.port, url: urlOf(host, address) };
}

/** Stops listening, and gives requests under way a few seconds to finish. After those it still waits for `vital` work. */
export async function drain(server: Server, vital?: () => Promise<void>): Promise<void> {
  const closed = once(server.close(), "close");
  const grace = new AbortController();
  const deadline = setTimeout(() => grace.abort(), CLOSE_GRACE_MS);
  await once(server, "close", { signal: grace.signal }).catch(() => {});
  clearTimeout(deadline);
  await vital?.();
  server.closeAllConnections();
  await closed;
  // A request that came meanwhile may have begun more.
  await vital?.();
}

function whyNotListening(error: unknown, { port, host }: ListenOptions): string {
  switch ((error as NodeJS.ErrnoException).code) {
    case "EADDRINUSE":
      return `Port ${port} on ${host} is in use. Stop what is using it, or choose another with --port.`;
    case "EACCES":
      return `This user may not listen on port ${port}. Choose one above 1023 with --port.`;
    case "ERR_SOCKET_BAD_PORT":
      return `${port} is not a port. Give --port a whole number from 0 to 65535.`;
    case "EADDRNOTAVAIL":
    case "ENOTFOUND":
    case "EAI_AGAIN":
      return `${host} is not an address of this machine. Choose another with --host.`;
    default:
      return `Could not listen on ${host}, port ${port}: ${messageOf(error)}`;
  }
}

/** A browser cannot open the address that means "every interface", so that one is given as loopback. */
function urlOf(host: string, { address, port }: AddressInfo): string {
  const name = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${port}`;
}
