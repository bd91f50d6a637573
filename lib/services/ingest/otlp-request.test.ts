import { expect, test } from "vitest";
import { asOtlpFailure } from "./otlp-request";

test("a failure of ours is a 503, after which the sender keeps its batch", async () => {
  const failure = Response.json({ error: "The disk is full." }, { status: 500 });
  const reply = await asOtlpFailure(new Request("http://localhost/v1/logs"), failure);
  expect([reply.status, reply.headers.get("retry-after")]).toEqual([503, "5"]);
  expect(await reply.json()).toEqual({ message: "The disk is full." });
});
