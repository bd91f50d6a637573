import { href } from "@/lib/base/links";

export function importHref(id: string): string {
  return href("/sources/import", { id });
}

export function sourceHref(source: string): string {
  return href("/sources", { source });
}
