import { test as base, expect } from "@playwright/test";
import { Product } from "./product";

export { expect };

/** Each test gets `product`, serving an empty store. `page.goto("/pairs")` and `request` go to it. */
export const test = base.extend<{ product: Product }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  product: async ({}, use, testInfo) => {
    const product = await Product.start("serve");
    await use(product);
    await testInfo.attach("server log", { body: product.server.stderr() });
    await product.close();
  },
  baseURL: ({ product }, use) => use(product.url),
  page: async ({ page }, use) => {
    const uncaught: string[] = [];
    page.on("pageerror", (error) => uncaught.push(error.message));
    await use(page);
    expect(uncaught, "uncaught errors in the page").toEqual([]);
  },
});

/** Here `product` serves the demo's data. Tests share it, since seeding takes a while, so they should only read. */
export const demoTest = test.extend<object, { sharedDemo: Product }>({
  sharedDemo: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const product = await Product.start("demo");
      await use(product);
      await product.close();
    },
    { scope: "worker" },
  ],
  product: ({ sharedDemo }, use) => use(sharedDemo),
});
