import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { isUserError, UserError } from "@/lib/base/errors";
import type { Head, Input } from "./reader";

/** A byte order mark wins over the encoding that the user named. */
export function encodingOf({ bytes }: Head, named = "utf-8"): string {
  const encoding = getBOMEncoding(bytes) ?? normalizeEncoding(named);
  if (!encoding || encoding === "replacement") {
    throw new UserError(`There is no encoding "${named}". Try one such as windows-1252, shift_jis or utf-16le.`);
  }
  return encoding;
}

/** The same input as UTF-8. Reading it throws at the first bytes that are not text in this encoding. */
export function asUtf8(input: Input, encoding: string): Input {
  async function* open() {
    const decoder = new TextDecoder(encoding, { fatal: true });
    for await (const chunk of input.open()) {
      let text: string;
      try {
        text = decoder.decode(chunk, { stream: true });
      } catch {
        throw new InvalidText(encoding);
      }
      yield Buffer.from(text);
    }
  }
  return { ...input, open };
}

/** In another encoding a table's plain rows would load and its others would not, which skews every rate. */
export async function refuseUnlessValid(input: Input, encoding: string): Promise<void> {
  try {
    for await (const _chunk of asUtf8(input, encoding).open());
  } catch (error) {
    // The reader meets any other fault itself, once it has given the rows before it.
    if (error instanceof InvalidText || !isUserError(error)) throw error;
  }
}

class InvalidText extends UserError {
  constructor(encoding: string) {
    super(
      `It is not valid ${encoding.toUpperCase()} text. Name its encoding, as in --encoding windows-1252, or save it as UTF-8.`,
    );
  }
}
