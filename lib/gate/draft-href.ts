import { href } from "@/lib/links";

export function draftHref(id: string): string {
  return href("/inbox", { draft: id });
}
