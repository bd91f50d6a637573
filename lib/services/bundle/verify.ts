import { hash } from "node:crypto";
import { tmpdir } from "node:os";
import { isDeepStrictEqual } from "node:util";
import type { Db } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { instantsOf } from "@/lib/base/window";
import { buildReport } from "@/lib/figures/report/report";
import { FIRST_METHOD } from "@/lib/model/method";
import { readCheckpoint, readVerifierKey } from "@/lib/model/proof/signed-note";
import type { UncheckedFigure } from "@/lib/model/proof/verification";
import { type Problem, Results, type Verification } from "@/lib/model/proof/verification";
import { checkCanaries, checkCheckpoints, checkErasures, type Trusted } from "@/lib/services/proof/ledger-checks";
import { replay, withScratch } from "@/lib/store/ledger/replay";
import { recordedConfig, recordedSettings } from "@/lib/store/queries/config";
import { hasContestedDecisions } from "@/lib/store/queries/contested";
import { readEvents } from "@/lib/store/queries/events";
import { compareReport, uncheckedLines } from "./compare-report";
import { BUNDLE_FORMAT, bundleEvent, FILES, SIGNED_FILES } from "./format";
import { type OpenBundle, openBundle } from "./read";
import { bundleSummary } from "./summary";

const FILE_MANAGER_LITTER = /^(\.DS_Store|Thumbs\.db|__MACOSX(\/.*)?)$/;

/** Verifies a bundle from its own contents: no store, config or network. */
export async function verifyBundle(file: string, trusted: Trusted): Promise<Verification> {
  const bundle = await openBundle(file);
  const results = new Results();
  let method_changed: UncheckedFigure[] = [];
  const size = await withScratch(tmpdir(), async (replayed) => {
    if (!checkFileList(bundle, results)) return 0;
    const key = readVerifierKey(await bundle.text(FILES.key), FILES.key);
    const latest = readCheckpoint(await bundle.text(FILES.checkpoint), FILES.checkpoint);
    const { size, problem = addedAfter(latest.size, size) } = await replay(replayed, bundle.rows());
    const isWhole =
      results.check(
        `Each of ${counted(size, "event")} is in its place and matches its hashes.`,
        problem ? [problem] : [],
      ) && checkCheckpoints(replayed, { key, latest }, trusted, results);
    if (isWhole) method_changed = await checkContents(bundle, replayed, size, results);
    else results.skip("The report, since the events that it rests on did not verify.");
    return size;
  }).finally(bundle.close);
  return { ...results.done(size), method_changed };
}

function checkFileList({ names }: OpenBundle, results: Results): boolean {
  const expected: string[] = Object.values(FILES);
  const problems = expected.flatMap((name): Problem[] => {
    const copies = names.filter((other) => other === name).length;
    return copies === 1
      ? []
      : [{ code: "file_changed", message: `The bundle has ${copies || "no"} ${name}, where it should have one.` }];
  });
  for (const name of names.filter((other) => !expected.includes(other) && !FILE_MANAGER_LITTER.test(other))) {
    problems.push({
      code: "file_changed",
      message: `${name} was added: it is no part of a bundle, and nothing signs it.`,
    });
  }
  return results.check("The bundle has each of its files once, and no other.", problems);
}

function addedAfter(signed: number, size: number): Problem | undefined {
  if (size <= signed) return undefined;
  return {
    code: "event_added",
    event: signed + 1,
    message: `Event ${signed + 1} was added after the ${signed} that are signed.`,
  };
}

/** Gives the figures that a change of method kept it from checking. */
async function checkContents(
  bundle: OpenBundle,
  replayed: Db,
  size: number,
  results: Results,
): Promise<UncheckedFigure[]> {
  const [made] = readEvents(replayed, bundleEvent, { seq: size });
  if (made?.data.format !== "bundle") {
    const message = `The tail was cut after event ${size}: a bundle ends with the record of its own export.`;
    results.fail({ code: "tail_cut", event: size + 1, message });
    return [];
  }
  const { version, window, files, method = FIRST_METHOD, gaps = [] } = made.data;
  if (version > BUNDLE_FORMAT)
    throw new UserError(`This bundle is of format ${version}. Upgrade Dissent to verify it.`);
  const config = recordedConfig(replayed);
  checkErasures(replayed, results, instantsOf(window, config.timezone));
  checkCanaries(replayed, made.at, results);
  results.skip(`The text of events outside ${window.from} to ${window.to}, which the bundle does not hold.`);
  results.skip(`Anything after ${new Date(made.at).toISOString()}, when the bundle was made.`);

  const report = buildReport(replayed, config, window, made.at, { gaps });
  const { problems, unchecked, isReworded } = compareReport(
    await jsonIn(bundle, FILES.report),
    report,
    method,
    hasContestedDecisions(replayed),
  );
  const which = unchecked.length > 0 ? "Every count, and every figure whose method is unchanged," : "Every figure";
  results.check(`${which} in ${FILES.report} was worked out again from the events.`, problems);
  for (const line of uncheckedLines(unchecked)) results.skip(line);
  if (isReworded || (await bundle.text(FILES.summary)) !== bundleSummary(report)) {
    results.skip(
      `The report's sentences and ${FILES.summary}: they are not what this version writes. Rely on the figures.`,
    );
  }

  const changed: Problem[] = [];
  for (const name of SIGNED_FILES) {
    if (hash("sha256", await bundle.text(name)) === files[name]) continue;
    changed.push({ code: "file_changed", message: `${name} was changed after it was signed.` });
  }
  if (!isDeepStrictEqual(await jsonIn(bundle, FILES.config), recordedSettings(replayed))) {
    changed.push({ code: "file_changed", message: `${FILES.config} is not the last config in the ledger.` });
  }
  results.check(`${SIGNED_FILES.join(", ")} are the files that were signed.`, changed);
  return unchecked;
}

/** Text that is not JSON is given as it is, and so equals nothing that it is held against. */
async function jsonIn(bundle: OpenBundle, name: string): Promise<unknown> {
  const text = await bundle.text(name);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
