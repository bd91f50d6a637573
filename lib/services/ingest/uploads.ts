import { existsSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { mappingSchema } from "@/lib/model/config/sources";
import type { Store } from "@/lib/store/store";
import { fileInput } from "./input/input";
import { ownSpoolPath, spool, spoolFolder } from "./input/spool";
import { ingestFile } from "./load/background";
import { refuseDoubling } from "./load/doubling";
import { ImportWriter } from "./load/import-writer";
import { conversionFor, planPart } from "./load/plan";
import { type Preview, preview } from "./load/preview";
import { bodyOf, sourceName } from "./request";
import { emptyBatch } from "./row/batches";

/** How to read an uploaded file. */
export const uploadReading = z.strictObject({
  name: sourceName.describe("The file's name"),
  source: sourceName.optional(),
  mapping: mappingSchema.default({}),
});
type UploadReading = z.infer<typeof uploadReading>;

/** Holds a file of any size until it is loaded or discarded, or for a day. Gives its id. */
export async function receiveUpload(store: Store, request: Request): Promise<string> {
  const id = newId("upl");
  renameSync(await spool(store.dir, bodyOf(request)), path.join(spoolFolder(store.dir), id));
  return id;
}

export function previewUpload(store: Store, id: string, { name, ...options }: UploadReading): Promise<Preview> {
  return preview(store, fileInput(uploadPath(store, id), name), options);
}

export function discardUpload(store: Store, id: string): void {
  rmSync(uploadPath(store, id));
}

/** Starts to load an upload, and gives the import's id at once. */
export async function importUpload(store: Store, id: string, reading: UploadReading, key: string): Promise<string> {
  const { name, source, mapping } = reading;
  const conversion = conversionFor(store, reading);
  const part = await planPart(fileInput(uploadPath(store, id), name), conversion, source);
  await refuseDoubling(store.db, part, conversion);
  const facts = { id: newId("imp"), via: "upload", key, mapping } as const;
  // Under another name, so that a second click finds nothing to load.
  const file = ownSpoolPath(store.dir, facts.id);
  renameSync(uploadPath(store, id), file);
  const writer = new ImportWriter(store.db, facts);
  inTransaction(store.db, () => writer.write(part, emptyBatch(), { progress: 0, isFinal: false, now: Date.now() }));
  ingestFile(store, { path: file, name }, { ...facts, source })
    .catch((error) => writer.fail(error))
    .finally(() => rmSync(file, { force: true }));
  return facts.id;
}

function uploadPath({ dir }: Store, id: string): string {
  const file = path.join(spoolFolder(dir), id);
  if (/^upl_[\da-f]+$/.test(id) && existsSync(file)) return file;
  throw new UserError("This upload is gone: it was loaded, discarded or left for a day. Choose the file again.", 404);
}
