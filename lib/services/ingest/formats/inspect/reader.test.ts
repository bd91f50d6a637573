import { expect, test } from "vitest";
import { AT, evalArchive, INSPECT_RUN, inspectSample, load } from "@/test/support/formats";
import { MIB } from "../../input/limits";

const member = (sample) => [`samples/${sample.id}_epoch_1.json`, sample];
const verdictsOf = ({ verdicts }) => verdicts.map(({ verdict }) => verdict);

test("a log gives the same events as JSON, with deflate and with Zstandard", async () => {
  const samples = [
    ...["C", "I", "P", "N", null].map((value, id) => inspectSample(id, value)),
    inspectSample(5, "I", { explanation: "Grade not found in model output: hm" }),
    inspectSample(6, "C", { history: [{ value: "I" }, { value: "C", provenance: {} }] }),
  ];
  const first = await load(JSON.stringify({ eval: INSPECT_RUN, samples }, null, 2).replace("null", "NaN"));
  expect(verdictsOf(first)).toEqual(["approve", "reject", "revise", "abstain", "error", "error", "reject"]);
  expect(first.verdicts[0]).toMatchObject({ id: "run:task:0:1:model_graded_qa", checker_model: INSPECT_RUN.model });
  for (const compression of ["deflate", "zstd"]) {
    const again = await load(evalArchive(samples.map(member), compression), {}, first.store);
    expect(again).toMatchObject({ accepted: 0, duplicate: 7, refused: 0 });
  }
});

test("an object is a check for each key, and a number needs a threshold", async () => {
  const log = { eval: INSPECT_RUN, samples: [inspectSample(1, { tone: "C", risk: 0.9 })] };
  expect(await load(log)).toMatchObject({ said: ["model_graded_qa.tone approve"], refused: 1 });
  expect(verdictsOf(await load(log, { threshold: 0.5, direction: "lower" }))).toEqual(["approve", "reject"]);
});

test("the last member of a name stands, and approvals are read from a sample's chunks", async () => {
  const approval = { event: "approval", timestamp: AT, approver: "human", decision: "terminate", call: { id: "c" } };
  const archive = evalArchive([
    member(inspectSample(1, "C")),
    member(inspectSample(1, "I")),
    ["samples/2_epoch_1/sample.json", { id: 2 }],
    ["samples/2_epoch_1/events/0.json", [{ event: "model" }, approval]],
  ]);
  expect((await load(archive)).said).toEqual(["model_graded_qa reject", "human reject"]);
});

test.each(["deflate", "zstd"])(
  "a %s member that is larger than it says, or too large, costs only itself",
  async (kind) => {
    const members = [[...member(inspectSample(1, "C")), 10], member(inspectSample(2, "I"))];
    expect(await load(evalArchive(members, kind))).toMatchObject({ accepted: 1, refused: 1 });
    const padding = ["padding", Buffer.from(crypto.getRandomValues(new Uint8Array(60_000)))];
    const large = [padding, padding, [...member(inspectSample(1, "C")), 65 * MIB], member(inspectSample(2, "I"))];
    const { accepted, problems } = await load(evalArchive(large, kind));
    expect([accepted, problems[0].message]).toEqual([1, expect.stringContaining("limit of 64 MiB")]);
  },
);

test("a zip bomb is refused unopened, and a cut archive by its cause", async () => {
  const bomb = evalArchive([1, 2, 3].map((id) => [...member(inspectSample(id, "C")), 60 * MIB]));
  await expect(load(bomb)).rejects.toThrow("600 times its size");
  await expect(load(bomb.subarray(0, -30))).rejects.toThrow("damaged or cut short");
});
