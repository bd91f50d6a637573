import { expect, test } from "vitest";
import { openApiDocument } from "@/app/_server/openapi";
import { ROUTES } from "./support/routes";

test("public/openapi.json is what the routes' schemas give (`npx vitest run openapi -u` rewrites it)", async () => {
  await expect(`${JSON.stringify(openApiDocument(ROUTES), null, 1)}\n`).toMatchFileSnapshot("../public/openapi.json");
});
