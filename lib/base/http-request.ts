/** As much of a web `Request` as a route reads, so that a far cheaper object can stand in for one. */
export interface HttpRequest extends Pick<Request, "method" | "url" | "signal"> {
  headers: HeaderReader;
  body: AsyncIterable<Uint8Array> | null;
}

/** Give it names in lower case. */
export type HeaderReader = Pick<Headers, "get">;
