import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import picomatch from "picomatch";
import { escapePath, glob } from "tinyglobby";
import { groupBy } from "@/lib/base/collections";
import { messageOf } from "@/lib/base/errors";
import { type FollowedFile, followedFilesOf, removeFollowed, updateFollowed } from "@/lib/store/imports/followed-files";
import { followProblems } from "@/lib/store/imports/sources";
import type { Job } from "@/lib/store/job";
import type { Store } from "@/lib/store/store";
import { isStoreFile } from "@/lib/store/work/store-files";
import { holdsTranscripts, TRANSCRIPT_FILES } from "../formats/transcript/files";
import { transcriptReader } from "../formats/transcript/reader";
import { dropStaleSpools } from "../input/spool";
import { conversionFor } from "../load/plan";
import { adopt } from "./adopt";
import { advance, type Following } from "./advance";
import { findMoved, isInPlace } from "./locate";
import { Pace, type Passed } from "./pace";
import { statOf } from "./state";
import { Survey } from "./survey";

const RETRY_MS = 60_000;
const failures = new Map<string, { error: unknown; changed?: number; at: number }>();

const foldersOfTranscripts = new Set<string>();
const paces = new WeakMap<Store, Pace>();

export const followJob: Job = { name: "follow", everyMs: 1000, run: followSources };

/** Loads what the config's followed files have gained since the last pass. */
export async function followSources(store: Store, now: number, stopping?: AbortSignal): Promise<void> {
  dropStaleSpools(store.dir, now);
  const pace = paces.get(store) ?? new Pace();
  paces.set(store, pace);
  const isDue = pace.begin([store.configFile, store.config()], now);
  const problems: Record<string, string[]> = {};
  for (const [source, { follow }] of Object.entries(store.config().sources)) {
    if (!follow) continue;
    if (isDue(source)) {
      const following = { store, source, conversion: conversionFor(store, { source, now }), stopping };
      const survey = new Survey(now);
      pace.note(source, await followSource(following, follow, survey, pace.lastOf(source)), survey);
    }
    const found = pace.lastOf(source)?.problems ?? [];
    if (found.length > 0) problems[source] = found.slice(0, 10);
  }
  const isNews = JSON.stringify(problems) !== JSON.stringify(followProblems.get(store.db) ?? {});
  if (isNews) followProblems.set(store.db, problems);
}

async function followSource(following: Following, follow: string[], survey: Survey, last?: Passed): Promise<Passed> {
  const { store, source, conversion } = following;
  const named = follow.map((pattern) => absolute(pattern, path.dirname(store.configFile)));
  const folders = named.filter(isTranscriptFolder);
  const patterns = named.map((each) => (folders.includes(each) ? `${escapePath(each)}/${TRANSCRIPT_FILES}` : each));
  // Every file there is read as a transcript, since a line that is refused as a plain row is kept, and may hold a prompt.
  const mapping = { ...conversion.mapping, format: transcriptReader.name };
  const isTranscript = (file: string) => folders.some((folder) => file.startsWith(folder + path.sep));
  const followingOf = (file: string) =>
    isTranscript(file) ? { ...following, conversion: { ...conversion, mapping } } : following;
  const problems: string[] = [];
  // One file's fault must not hold up the others.
  const attempt = (work: () => Promise<unknown>) => work().catch((error) => problems.push(messageOf(error)));

  const paths = (await glob(patterns, { absolute: true, expandDirectories: false })).sort();
  if (paths.every((file) => isStoreFile(file))) problems.push(`No file matches ${patterns.join(" or ")}.`);
  const isWanted = picomatch(patterns);
  const matched = new Set(paths);
  const known = followedFilesOf(store.db, source).filter((file) => matched.has(file.matched) || isWanted(file.matched));

  // Thousands of finished logs may lie beside the few that grow, and each may cost no more than one look.
  const handled = new Set<string>();
  const resting = new Set<FollowedFile>();
  const moved = new Set<FollowedFile>();
  const checked = new Map<FollowedFile, string | undefined>();
  for (const file of known.filter(isPresent)) {
    const stamp = stampOf(file, survey);
    if (stamp && last?.handled.has(stamp)) {
      handled.add(stamp);
      resting.add(file);
      continue;
    }
    await attempt(async () => {
      if (await isInPlace(store.db, file, conversion.now)) checked.set(file, stamp);
      else moved.add(file);
    });
  }
  const taken = new Set(known.filter((file) => isPresent(file) && !moved.has(file)).map((file) => file.inode));
  for (const file of moved) await attempt(() => relocate(store, file, taken));

  const logs = groupBy(known, (file) => file.matched);
  const candidates = [
    ...[...logs].flatMap(([log, files]) => (isTranscript(log) ? [] : missedRotations(log, files, survey))),
    ...paths.map((found) => ({ path: found, matched: found })),
  ];
  for (const found of candidates) {
    const earlier = found.path === found.matched ? predecessor(logs.get(found.path) ?? [], found.path) : undefined;
    const seen = survey.of(found.path);
    if (seen && (taken.has(seen.inode) || (seen.size === 0 && earlier?.state !== "lost"))) continue;
    await attempt(async () => {
      const inode = statOf(found.path)?.inode;
      if (inode === undefined || taken.has(inode)) return;
      const file = await adopt(followingOf(found.path), found, earlier);
      if (file && file !== earlier) known.push(file);
      taken.add(inode);
    });
  }
  for (const file of known.filter((each) => isPresent(each) && !resting.has(each))) {
    await attempt(async () => {
      await advanceUnlessStuck(followingOf(file.path), file);
      const stamp = checked.get(file);
      if (stamp) handled.add(stamp);
    });
  }
  return { problems, handled };
}

/** A file as it is on the disk and in the store. Another server may have changed the second. */
function stampOf({ id, path: at, offset, size, modified }: FollowedFile, survey: Survey): string | undefined {
  const seen = survey.of(at);
  return seen && `${id} ${offset} ${size} ${modified} ${seen.stamp}`;
}

/** A file that cannot be read is not tried every second, but when it changes, and once a minute. */
async function advanceUnlessStuck(following: Following, file: FollowedFile): Promise<void> {
  const { now } = following.conversion;
  const key = `${following.source} ${file.path}`;
  const changed = statOf(file.path)?.ctimeMs;
  const last = failures.get(key);
  if (last && last.changed === changed && Math.abs(now - last.at) < RETRY_MS) throw last.error;
  failures.delete(key);
  await advance(following, file).catch((error) => {
    failures.set(key, { error, changed, at: now });
    throw error;
  });
}

async function relocate({ db }: Store, file: FollowedFile, taken: Set<string>): Promise<void> {
  const found = await findMoved(file, taken);
  const inode = found && statOf(found)?.inode;
  if (found && inode) {
    updateFollowed(db, file, { path: found, inode });
    taken.add(inode);
  } else if (file.path === file.matched) updateFollowed(db, file, { state: "lost" });
  else {
    // An old rotation that has been deleted.
    removeFollowed(db, file);
    file.state = "lost";
  }
}

/** A file that is read in segments is a log, and may have been rotated more than once since the last pass. */
function missedRotations(matched: string, files: FollowedFile[], survey: Survey): { path: string; matched: string }[] {
  const read = files.filter((file) => file.lines > 0 && file.modified > 0).map((file) => file.modified);
  if (read.length === 0) return [];
  return survey.rotatedSince(matched, Math.max(...read)).map((found) => ({ path: found, matched }));
}

/** The file that last stood at a path, among those that were found there. */
function predecessor(before: FollowedFile[], at: string): FollowedFile | undefined {
  return (
    before.find((file) => !isPresent(file) && file.path === at) ??
    before.findLast((file) => file.offset > 0 && isPresent(file))
  );
}

/** A folder that has shown itself to be one is not searched again at every pass. */
function isTranscriptFolder(named: string): boolean {
  if (!foldersOfTranscripts.has(named) && existsSync(`${named}/`) && holdsTranscripts(named)) {
    foldersOfTranscripts.add(named);
  }
  return foldersOfTranscripts.has(named);
}

function isPresent(file: FollowedFile): boolean {
  return file.state === "present";
}

function absolute(pattern: string, base: string): string {
  return path.resolve(base, pattern.replace(/^~(?=\/)/, homedir()));
}
