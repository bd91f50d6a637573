import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openDashboard } from "@/lib/entry/server/dashboard";
import { FRONT_SECRET_HEADER } from "@/lib/entry/server/front";
import { listen } from "@/lib/entry/server/listen";
import { dissent, removeDir, tempDir } from "@/test/support/cli";

const refusal = (text) => ({ name: "UserError", message: expect.stringContaining(text) });

function folder() {
  const dir = tempDir();
  onTestFinished(() => removeDir(dir));
  return dir;
}

function emptyPackage() {
  const root = folder();
  vi.stubEnv("DISSENT_PACKAGE_ROOT", root);
  onTestFinished(() => void vi.unstubAllEnvs());
  return root;
}

test("a missing build says how to make one", async () => {
  emptyPackage();
  await expect(openDashboard(async () => true)).rejects.toMatchObject(refusal("npm run build"));
});

test("the dashboard's own port answers nobody who lacks the front thread's secret", async () => {
  const root = emptyPackage();
  mkdirSync(path.join(root, ".next"));
  writeFileSync(path.join(root, ".next/BUILD_ID"), "test");
  const dashboard = await openDashboard(async () => true);
  onTestFinished(dashboard.close);
  const url = `http://127.0.0.1:${dashboard.address.port}/api/health`;
  await expect(fetch(url)).rejects.toThrow("fetch failed");
  await expect(fetch(url, { headers: { [FRONT_SECRET_HEADER]: "guess" } })).rejects.toThrow("fetch failed");
});

test("a busy port is named, and the server ends", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  const { port } = other.address();
  const { code, stderr } = await dissent(folder(), ["serve", "--port", String(port)], { json: false });
  expect(code).toBe(2);
  expect(stderr).toContain(`${port} on 127.0.0.1 is in use`);
});

test.each([-1, 65_536, 1.5, Number.NaN])("%s is refused as a port", async (port) => {
  await expect(listen(createServer(), { port, host: "127.0.0.1" })).rejects.toMatchObject(refusal("is not a port"));
});
