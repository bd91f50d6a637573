import { expect, test } from "@playwright/test";
import { gateSite } from "@/test/support/gate-site";
import { httpReceiver } from "@/test/support/receivers";

test("the cookie that another port receives changes nothing and soon stops reading, while the owner stays signed in", async ({
  page,
}) => {
  const [site, neighbour] = await Promise.all([gateSite({}), httpReceiver()]);
  const { url } = site.server;
  try {
    await page.goto((await site.run(["login"])).json.login);
    await page.getByRole("button", { name: "Sign in", exact: true }).click();
    await page.waitForURL(`${url}/`);
    await page.goto(neighbour.url);
    expect(await page.evaluate(() => localStorage.length)).toBe(0);

    const cookie = neighbour.requests[0]?.headers.cookie ?? "";
    const replay = async (route: string, body?: object, more = {}) => {
      const headers = { cookie, origin: url, "sec-fetch-site": "same-origin", ...more };
      const init = body && { method: "POST", body: JSON.stringify(body) };
      return (await fetch(`${url}/api/v1/${route}`, { headers, ...init })).status;
    };
    const key = { role: "owner", name: "neighbour" };
    expect(await replay("keys")).toBe(200);
    expect([await replay("keys", key), await replay("session/renew", {})]).toEqual([403, 403]);
    expect(await replay("keys", key, { "x-dissent-session": cookie.split("=")[1] })).toBe(401);

    site.shiftClock(5 * 60_000);
    expect(await replay("keys")).toBe(401);

    // The owner's own cookie has run out too. A link from an alert still opens, and the page can still act.
    await page.goto(`${url}/inbox?from=alert`);
    await page.getByRole("button", { name: "Freeze sending" }).click();
    await expect(page.getByRole("button", { name: "Lift the freeze" })).toBeVisible();
    expect(page.url()).toBe(`${url}/inbox?from=alert`);
    expect(await replay("keys")).toBe(401);

    await page.getByRole("button", { name: "Sign out", exact: true }).click();
    await page.waitForURL(`${url}/login`);
    await page.goto(`${url}/login?next=/inbox`);
    await expect(page.getByText("Dissent has no passwords")).toBeVisible();
  } finally {
    await Promise.all([site.close(), neighbour.close()]);
  }
});
