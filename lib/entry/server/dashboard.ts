import { existsSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { UserError } from "@/lib/base/errors";
import { newSecret, secretDigest } from "@/lib/base/ids";
import { packageRoot } from "@/lib/base/package-root";
import { type DashboardAddress, FRONT_SECRET_HEADER } from "./front";
import type { Guard } from "./guard";
import { drain, type ListenOptions, listen } from "./listen";

/**
 * Opens a loopback port for the pages and the routes, on which only the front thread is answered. They run on this
 * thread, so that they share `globalThis` with the scheduler.
 */
export async function openDashboard(guard: Guard) {
  const root = packageRoot();
  if (!existsSync(path.join(root, ".next/BUILD_ID"))) {
    throw new UserError(`The dashboard is not built. Run \`npm run build\` in ${root}.`);
  }
  // The front thread times its callers out. A connection that this end closed could lose a request on its way.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: 2 ** 16 });
  const { port } = await listen(server, { port: 0, host: "127.0.0.1" });
  const address: DashboardAddress = { port, secret: newSecret() };
  const expected = secretDigest(address.secret);
  let publish: (own: ListenOptions) => void;
  const starting = new Promise<ListenOptions>((resolve) => (publish = resolve)).then((own) => startNext(root, own));
  let app: Awaited<typeof starting> | undefined;

  server.on("request", (request, response) => {
    if (secretDigest(String(request.headers[FRONT_SECRET_HEADER])) !== expected) return void response.destroy();
    // A layout is not told which page it is drawing.
    request.headers["x-dissent-path"] = request.url;
    starting
      .then(async (started) => {
        if (await guard(request, response)) await started.getRequestHandler()(request, response);
      })
      .catch((error) => {
        console.error(error);
        response.destroy();
      });
  });

  return {
    address,
    /** Starts Next, which must know the address that callers use. Requests wait for it. */
    async start(own: ListenOptions): Promise<void> {
      publish(own);
      app = await starting;
    },
    async close(): Promise<void> {
      await drain(server);
      await app?.close();
    },
  };
}

async function startNext(root: string, { port, host }: ListenOptions) {
  // Next and React read these as they load, hence the late import.
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1", DISSENT_PACKAGE_ROOT: root });
  const { default: next } = await import("next");
  // Next listens for upgrades on `httpServer`. On the real server, that would swallow ordinary requests that offer
  // `Upgrade: h2c`, as Java's HTTP client does by default.
  const app = next({ dev: false, dir: root, hostname: host, port, httpServer: createServer() });
  await withoutConsoleLog(() => app.prepare());
  return app;
}

/** Next announces its config on standard output, even when told to be quiet, which would spoil `--json`. */
async function withoutConsoleLog(work: () => Promise<void>): Promise<void> {
  const { log } = console;
  console.log = () => {};
  try {
    await work();
  } finally {
    console.log = log;
  }
}
