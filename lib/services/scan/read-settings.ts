import { isMap, isNode, parseDocument } from "yaml";
import { parseConfig } from "@/lib/model/config/parse";
import type { ScanSettings } from "@/lib/model/config/scan";

/** A config's `scan` section, for CI that has none of the secrets which the other sections name. */
export function readScanSettings(text: string, file: string): ScanSettings {
  const { contents, errors } = parseDocument(text);
  let kept = text;
  for (const { key, value } of isMap(contents) && errors.length === 0 ? contents.items : []) {
    if (String(key) === "scan" || !isNode(value) || !value.range) continue;
    const [start, end] = value.range;
    const section = text.slice(start, end);
    // Blanked and not cut out, so that a fault is still reported on its own line.
    if (section.includes("${")) kept = kept.slice(0, start) + section.replace(/[^\r\n]/g, " ") + kept.slice(end);
  }
  return parseConfig(kept, file).config.scan;
}
