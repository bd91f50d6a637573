/** A key or invitation as the API and the CLI give it. */
export function withIsoTimes<Holder extends { created: number; expires?: number }>({
  created,
  expires,
  ...holder
}: Holder) {
  const iso = (at: number) => new Date(at).toISOString();
  return { ...holder, created: iso(created), expires: expires === undefined ? undefined : iso(expires) };
}
