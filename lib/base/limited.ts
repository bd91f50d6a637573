/** Passes chunks on until they are past the limit, and then throws what `tooLarge` gives. */
export async function* limited<Chunk extends Uint8Array>(
  chunks: AsyncIterable<Chunk> | Chunk[],
  maxBytes: number,
  tooLarge: (maxBytes: number) => Error,
) {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    yield chunk;
  }
}
