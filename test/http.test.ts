import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { startHttp } from "@/lib/entry/server/http";
import { removeDir, tempDir } from "@/test/support/cli";

let root;

beforeEach(() => {
  root = tempDir();
  vi.stubEnv("DISSENT_PACKAGE_ROOT", root);
  mkdirSync(path.join(root, ".next"));
  writeFileSync(path.join(root, ".next/BUILD_ID"), "test");
});

afterEach(() => {
  vi.unstubAllEnvs();
  removeDir(root);
});

const refusal = (text) => ({ name: "UserError", message: expect.stringContaining(text) });

test("a missing build says how to make one", async () => {
  removeDir(path.join(root, ".next"));
  await expect(startHttp({ port: 0, host: "127.0.0.1" })).rejects.toMatchObject(refusal("npm run build"));
});

test("a busy port is named", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => other.close());
  await once(other, "listening");
  const { port } = other.address();
  await expect(startHttp({ port, host: "127.0.0.1" })).rejects.toMatchObject(refusal(`${port} on 127.0.0.1 is in use`));
});

test.each([-1, 65_536, 1.5, Number.NaN])("%s is refused as a port", async (port) => {
  await expect(startHttp({ port, host: "127.0.0.1" })).rejects.toMatchObject(refusal("is not a port"));
});
