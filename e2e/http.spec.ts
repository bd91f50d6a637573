import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { expect, test } from "./support/fixtures";

test("responses cannot be framed or sniffed, and do not name the framework", async ({ request }) => {
  const headers = (await request.get("/api/health")).headers();
  expect(headers["content-security-policy"]).toContain("frame-ancestors 'none'");
  expect(headers["x-content-type-options"]).toBe("nosniff");
  expect((await request.get("/login")).headers()).not.toHaveProperty("x-powered-by");
});

test("a client that offers to upgrade to HTTP/2 gets an ordinary answer", async ({ product, request }) => {
  // Next attaches its upgrade listener during the first request.
  await request.get("/api/health");
  const headers = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "" };
  const [response] = await once(httpRequest(`${product.url}/api/health`, { headers }).end(), "response");
  expect(response.resume().statusCode).toBe(200);
});

test("the server stops cleanly with a connection open, and starts again on its port", async ({ product, request }) => {
  await request.get("/api/health");
  expect(await product.server.stop()).toBe(0);
  await product.restart();
  await expect(await request.get("/api/health")).toBeOK();
});
