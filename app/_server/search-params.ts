export interface PageProps {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

/** A page's query with one value a key. A form's empty fields count as not given. */
export async function queryOf({ searchParams }: PageProps): Promise<Record<string, string>> {
  const entries = Object.entries(await searchParams).map(([key, value]) => [key, [value].flat().at(-1)]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}
