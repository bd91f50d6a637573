import { isUserError, UserError } from "@/lib/base/errors";
import type { Config } from "@/lib/model/config/schema";
import { type Mapping, mergeMappings } from "@/lib/model/config/sources";
import { sendFacts } from "@/lib/services/gate/send-facts";
import type { Store } from "@/lib/store/store";
import { storeSecret } from "@/lib/store/work/sealed";
import { asUtf8, encodingOf, refuseUnlessValid } from "../input/decode";
import { headOf } from "../input/input";
import type { Input } from "../input/reader";
import type { ItemSource } from "../row/batches";
import type { Conversion } from "../row/converter";
import { checkHeader } from "../text/csv-header";
import { csvLayout } from "../text/csv-layout";
import type { ImportPart } from "./import-writer";
import { chooseReader } from "./readers";

export interface ReadOptions {
  /** What to file the events under, in place of the file's name. A source of that name in the config gives its mapping. */
  source?: string;
  /** Wins over the source's own. */
  mapping?: Mapping;
  /** A limited key's: any row but a verdict of one of these is refused. */
  checkers?: string[];
  now?: number;
}

/** An input with its reader chosen. */
export interface PlannedPart extends ImportPart {
  read: ItemSource;
  path?: string;
  progress?(): number;
}

export function conversionFor(
  store: Store,
  { source, mapping = {}, checkers, now = Date.now() }: ReadOptions,
): Conversion {
  const config = store.config();
  return {
    mapping: mergeMappings(configuredMapping(config, source), mapping),
    config,
    secret: storeSecret(store.db, "identity"),
    sendFacts: sendFacts(store.db, config),
    checkers,
    now,
  };
}

export async function planPart(
  stored: Input,
  { mapping, config }: Conversion,
  source = stored.name,
): Promise<PlannedPart> {
  try {
    const storedHead = await headOf(stored);
    const encoding = encodingOf(storedHead, mapping.encoding);
    const input = encoding === "utf-8" ? stored : asUtf8(stored, encoding);
    const head = input === stored ? storedHead : await headOf(input);
    const reader = chooseReader(input, head, mapping.format);
    const header = reader.name === "csv" ? csvLayout(head.text)?.header : undefined;
    if (header) {
      await refuseUnlessValid(stored, encoding);
      checkHeader(header.cells, mapping);
    }
    const read = () => reader.read(input, { head, config });
    return { source, file: input.name, format: reader.name, read, path: input.path, progress: input.progress };
  } catch (error) {
    throw cannotRead(stored.name, error);
  }
}

export function cannotRead(name: string, error: unknown): unknown {
  return isUserError(error) ? new UserError(`Cannot read ${name}. ${error.message}`, error.status) : error;
}

function configuredMapping(config: Config, source?: string): Mapping {
  if (source === undefined || !Object.hasOwn(config.sources, source)) return {};
  const { follow: _follow, silent_after: _silentAfter, ...mapping } = config.sources[source] ?? {};
  return mapping;
}
