import { Readable } from "node:stream";

/** A file that streams as it is made. `name` must be ours, never a user's text. */
export function download(content: AsyncIterable<string | Uint8Array>, name: string, mediaType: string): Response {
  const body = Readable.toWeb(Readable.from(content, { objectMode: false })) as ReadableStream<Uint8Array>;
  return new Response(body, {
    headers: { "content-type": mediaType, "content-disposition": `attachment; filename="${name}"` },
  });
}

/** The answer to a HEAD, which Next passes to a route's GET. It takes no file, so the route must record no export. */
export function headOnly(mediaType: string): Response {
  return new Response(null, { headers: { "content-type": mediaType } });
}
