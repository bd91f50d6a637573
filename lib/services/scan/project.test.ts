import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { packageRoot } from "@/lib/base/package-root";
import { scanPaths } from "./scan";

const SOURCE_FOLDERS = /^(app|lib|db|seeds|clients|scripts|bench|\.github)$/;
const TRANSPORTS = "the gate's transports are the one door out";

it("finds no sender in this project but the gate's transports", async () => {
  const base = packageRoot();
  const paths = [...readdirSync(base).filter((name) => SOURCE_FOLDERS.test(name)), "package.json"];
  const { findings, allowed, unread } = await scanPaths(paths, {
    base,
    allow: [
      { glob: "**/*.test.ts", reason: "tests hold sample senders, and mail servers on loopback" },
      { glob: "lib/services/scan/rules/**", reason: "the tables name the primitives" },
      { glob: "lib/outbound/**", reason: TRANSPORTS },
      { glob: "lib/notify/channels/telegram.ts", reason: "it builds the address, and a transport posts to it" },
    ],
  });
  expect({ findings, unread }).toEqual({ findings: [], unread: [] });
  expect(allowed).toContainEqual(expect.objectContaining({ primitive: "nodemailer", reason: TRANSPORTS }));
});
