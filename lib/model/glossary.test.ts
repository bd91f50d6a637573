import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { GLOSSARY } from "./glossary";

const PAGE = "../../docs/concepts.md";
const HEADING = "## Glossary\n";

test("the manual's glossary is the one that the pages show (`npx vitest run glossary -u` rewrites it)", async () => {
  const [prose] = readFileSync(new URL(PAGE, import.meta.url), "utf8").split(HEADING);
  const entries = Object.values(GLOSSARY).map(
    ({ name, usual, meaning }) => `- **${name}**${usual ? ` (${usual})` : ""}. ${meaning}\n`,
  );
  await expect(`${prose}${HEADING}\n${entries.join("")}`).toMatchFileSnapshot(PAGE);
});
