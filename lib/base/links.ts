type Query = Record<string, string | number | boolean | null | undefined>;

/** A path with a query, leaving out what is not set. Safe to import in the browser. */
export function href(path: string, query: Query = {}): string {
  const entries = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== "");
  const search = new URLSearchParams(entries.map(([key, value]) => [key, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

export function pairHref({ maker, checker }: { maker: string; checker: string }, window: Query = {}): string {
  return href("/pair", { maker, checker, ...window });
}

export function draftHref(id: string): string {
  return href("/inbox", { draft: id });
}

export function alertHref(id: string): string {
  return `/alerts/${id}`;
}
