import { existsSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import type { z } from "zod";
import { inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import type { HttpRequest } from "@/lib/base/http-request";
import { newId } from "@/lib/base/ids";
import type { MappingChange } from "@/lib/model/config/sources";
import { mappingChange } from "@/lib/model/config/sources";
import { freeName } from "@/lib/model/imports";
import { newImportId } from "@/lib/store/imports/progress";
import { savedMappings } from "@/lib/store/imports/saved-mappings";
import { sourceSummaries } from "@/lib/store/imports/sources";
import type { Store } from "@/lib/store/store";
import { fileInput } from "./input/input";
import { ownSpoolPath, spool, spoolFolder } from "./input/spool";
import { ingestFile, previewFile } from "./load/background";
import { ImportWriter } from "./load/import-writer";
import { rememberPicks } from "./load/picks";
import { conversionFor, planPart, type ReadOptions } from "./load/plan";
import type { Preview } from "./load/preview";
import { columnsIn, fittingSources } from "./load/recognise";
import { setsOtherNames } from "./load/same-row";
import { sourceName } from "./request";
import { emptyBatch } from "./row/batches";

/** How to read an uploaded file. `mapping` and `unset` change the picks that its source remembers. */
export const uploadReading = mappingChange.extend({
  name: sourceName.describe("The file's name"),
  source: sourceName.optional(),
});
type UploadReading = MappingChange & Pick<z.infer<typeof uploadReading>, "name" | "source">;

/** Holds a file of any size until it is loaded or discarded, or for a day. Gives its id, and the sources that it looks like. */
export async function receiveUpload(
  store: Store,
  request: HttpRequest,
): Promise<{ id: string; source?: string; fitting: string[] }> {
  const id = newId("upl");
  renameSync(await spool(store.dir, request.body ?? []), path.join(spoolFolder(store.dir), id));
  const fitting = await fittingSources(store, fileInput(uploadPath(store, id)));
  return { id, source: fitting.length === 1 ? fitting[0] : undefined, fitting };
}

export function previewUpload(
  store: Store,
  id: string,
  { name, ...options }: UploadReading & { quick?: boolean },
  signal?: AbortSignal,
): Promise<Preview> {
  return previewFile(store, { path: uploadPath(store, id), name }, options, signal);
}

export function discardUpload(store: Store, id: string): void {
  rmSync(uploadPath(store, id));
}

/** Starts to load an upload, and gives the import's id at once. */
export async function importUpload(
  store: Store,
  id: string,
  reading: UploadReading & { remember?: boolean },
  key: string,
): Promise<string> {
  const { name, remember } = reading;
  const options = remember ? apartIfRenamed(store, reading) : reading;
  const { source } = options;
  const conversion = conversionFor(store, options);
  const input = fileInput(uploadPath(store, id), name);
  const part = await planPart(input, conversion, source);
  await part.validate?.();
  if (remember) rememberPicks(store, part.source, conversion.own, await columnsIn(store, input, conversion.mapping));
  const facts = { id: newImportId(), via: "upload", key } as const;
  // Under another name, so that a second click finds nothing to load.
  const file = ownSpoolPath(store.dir, facts.id);
  renameSync(uploadPath(store, id), file);
  const writer = new ImportWriter(store.db, facts, conversion);
  inTransaction(store.db, () => writer.write(part, emptyBatch(), { progress: 0, isFinal: false, now: Date.now() }));
  ingestFile(store, { path: file, name }, { ...facts, source, own: conversion.own })
    .catch((error) => writer.fail(error))
    .finally(() => rmSync(file, { force: true }));
  return facts.id;
}

/** A file that is given other names than its source gives starts a source of its own, and leaves that one as it is. */
function apartIfRenamed(store: Store, reading: UploadReading): ReadOptions {
  const { mapping } = conversionFor(store, reading);
  if (!setsOtherNames(conversionFor(store, { source: reading.source }).mapping, mapping)) return reading;
  const taken = [
    ...sourceSummaries(store.db, store.config()).map(({ name }) => name),
    ...Object.keys(store.config().sources),
    ...savedMappings(store.db).map(({ source }) => source),
  ];
  return { source: freeName(reading.name, taken), own: mapping };
}

function uploadPath({ dir }: Store, id: string): string {
  const file = path.join(spoolFolder(dir), id);
  if (/^upl_[\da-f]+$/.test(id) && existsSync(file)) return file;
  throw new UserError("This upload is gone: it was loaded, discarded or left for a day. Choose the file again.", 404);
}
