import { expect, test } from "vitest";
import { bytesInput } from "@/lib/services/ingest/input/input";
import { preview } from "@/lib/services/ingest/load/preview";
import { tempStore } from "@/test/support/store";
import { lacksProposal } from "./mapping-draft";

test("an upload is asked for its proposal column until one is picked", async () => {
  const log = Buffer.from("at,maker,checker,verdict,ticket\n2026-07-01,m,c,approve,7\n");
  const isAsked = async (mapping) => lacksProposal(await preview(tempStore(), bytesInput("log", log), { mapping }));
  expect([await isAsked({}), await isAsked({ map: { proposal: "ticket" } })]).toEqual([true, false]);
});
