import { chmodSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { scanSettings } from "@/lib/model/config/scan";
import { scanPaths } from "./scan";

const SEND = "import smtplib\nsmtplib.SMTP('h')\n";
let base;
beforeEach(() => {
  base = mkdtempSync(join(tmpdir(), "dissent-scan-"));
});
afterEach(() => rmSync(base, { recursive: true }));

function write(files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(base, name)), { recursive: true });
    writeFileSync(join(base, name), text);
  }
}
const scan = (options = {}, paths = ["."]) => scanPaths(paths, { base, ...options });
const places = (findings) => findings.map(({ file, line }) => `${file}:${line}`);

it("reads every file that can run, wherever it is, and no prose", async () => {
  write({
    ".gitignore": ".old\n",
    ".old/once/weekly.py": SEND,
    ".git/hooks/post-commit": "#!/bin/sh\nmail bob",
    ".git/hooks/update.sample": "#!/bin/sh\nmail bob",
    "bin/digest": `#!/usr/bin/env -S python3 -u\n${SEND}`,
    "bin/plain": "report | mail -s x bob",
    "etc/jobs": "0 9 * * 1 report | mail bob",
    "README.md": "```\nmail -s x bob\n```",
    "notes.txt": SEND,
  });
  expect(places((await scan()).findings)).toEqual([
    ".git/hooks/post-commit:2",
    ".old/once/weekly.py:2",
    "bin/digest:3",
    "bin/plain:1",
    "etc/jobs:1",
  ]);
});

it("reads a file the same with a byte order mark, CRLF or Latin-1 text", async () => {
  write({ a: "\uFEFF#!/bin/sh\r\nmail\r\n", "b.PY": Buffer.from(`# é\n${SEND}`, "latin1") });
  expect(places((await scan()).findings)).toEqual(["a:2", "b.PY:3"]);
});

it.each(["app/gate/**", "app/gate", "./app/gate/", "gate/*.py", "**/send.py"])(
  "allows the wrapper by %s",
  async (glob) => {
    write({ "app/gate/send.py": SEND, "app/gate2/other.py": SEND });
    const { findings, allowed } = await scan({ allow: [{ glob, reason: "the wrapper" }] }, ["app"]);
    expect(places(findings)).toEqual(["app/gate2/other.py:2"]);
    expect(allowed).toEqual([{ file: "app/gate/send.py", line: 2, primitive: "smtplib", reason: "the wrapper" }]);
  },
);

it("allows nothing by a negated glob", async () => {
  write({ "a.py": SEND });
  expect((await scan({ allow: [{ glob: "!b.py", reason: "r" }] })).findings).toHaveLength(1);
});

it("lists what it left out, and tells code that it could not read from the rest", async () => {
  write({ "a.py": "", "big.js": "/".repeat(5000), "logo.png": "\0", "node_modules/x/a.py": SEND });
  write({ "wide.ps1": Buffer.from("Send-MailMessage", "utf16le") });
  truncateSync(join(base, "big.js"), 17 * 2 ** 20);
  symlinkSync(".", join(base, "up"));
  symlinkSync("self", join(base, "self"));
  symlinkSync("gone", join(base, "broken"));
  const { skipped, unread, files } = await scan();
  expect(Object.fromEntries(skipped.map(({ file, reason }) => [file, reason]))).toEqual({
    "big.js": "larger than 16 MiB",
    "logo.png": "binary",
    node_modules: "dependency folder",
    "wide.ps1": "not UTF-8 text",
    broken: "broken link or deleted file",
    self: "link loop",
    up: "link to a folder already read",
  });
  expect({ files, unread }).toEqual({ files: 1, unread: ["big.js", "wide.ps1"] });
});

it.skipIf(process.getuid?.() === 0)("lists a file that it may not read (not as root, who may read all)", async () => {
  write({ "a.py": "", "b.py": SEND });
  chmodSync(join(base, "b.py"), 0);
  expect(await scan()).toMatchObject({ unread: ["b.py"], skipped: [{ reason: "unreadable: permission denied" }] });
});

it("follows a link out of the path, and counts overlapping paths once", async () => {
  write({ "app/a.py": SEND, "elsewhere/b.py": SEND });
  symlinkSync("../elsewhere", join(base, "app/more"));
  expect(places((await scan({}, ["app", "app/a.py"])).findings)).toEqual(["app/a.py:2", "app/more/b.py:2"]);
});

it("refuses a path that is missing or holds nothing to scan, even beside a good one", async () => {
  write({ "app/a.py": "", "docs/a.md": "" });
  await expect(scan({}, ["app", "docs"])).rejects.toThrow('Nothing to scan in "docs"');
  await expect(scan({}, ["app", "ap"])).rejects.toThrow('Cannot scan "ap"');
});

it("finds the user's own primitives", async () => {
  write({
    "a.py": "from acme.mail import deliver as d\nd()\npost('https://relay.example/out')",
    "b.sh": "python3 tools/blast.py now\nblast.py --help",
  });
  const { primitives } = scanSettings.parse({
    primitives: { name: "acme", call: "acme.mail.deliver", command: "blast.py now", text: "relay.example/out" },
  });
  expect(places((await scan({ primitives })).findings)).toEqual(["a.py:2", "a.py:3", "b.sh:1"]);
});

it("needs a reason for each allowed glob", async () => {
  expect(scanSettings.safeParse({ allow: [{ glob: "a" }] }).error.issues[0].message).toContain("reason");
});
