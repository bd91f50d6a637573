import Link from "next/link";
import type { Prose } from "@/lib/figures/wording/prose";

/** Sentences whose counts link to their events. */
export function Sentences({ prose }: { prose: Prose }) {
  return prose.map((part) =>
    typeof part === "string" ? (
      part
    ) : (
      <Link key={part.href} href={part.href} prefetch={false} className="link">
        {part.text}
      </Link>
    ),
  );
}
