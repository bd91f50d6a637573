import { expect, it } from "vitest";
import { readScanSettings } from "./read-settings";

const UNSET = ["$", "{DISSENT_TEST_UNSET}"].join("");
const GATE = `gate:\n  transports:\n    email: { smtp: "${UNSET}", from: me@example.com }\n`;

it.each([`${GATE}scan: { paths: [app] }`, JSON.stringify({ alerts: { ping: UNSET }, scan: { paths: ["app"] } })])(
  "needs no variable of another section",
  (text) => expect(readScanSettings(text, "dissent.yaml").paths).toEqual(["app"]),
);

it.each([
  [`scan: { paths: ["${UNSET}"] }`, "line 4: the environment variable DISSENT_TEST_UNSET is not set"],
  ["scna: { paths: [app] }", 'line 4: unknown key "scna"'],
])("still refuses %s", (section, fault) => {
  expect(() => readScanSettings(GATE + section, "dissent.yaml")).toThrow(fault);
});
