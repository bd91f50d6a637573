import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { buttonClass } from "@/app/_components/button";
import { Actions } from "@/app/_components/section";
import type { Viewer } from "@/app/_server/viewer";
import { draftHref } from "@/lib/base/links";
import type { Draft } from "@/lib/services/gate/read-draft";
import { DraftCard } from "./draft-card";

/** The real draft, under its revealed copy. It has no controls here, or a second press meant for the copy could send it. */
export function TrueDraft({ draft, viewer, frozen }: { draft: Draft; viewer: Viewer; frozen: boolean }) {
  return (
    <section aria-labelledby="true-draft" className="flex flex-col gap-3">
      <h2 id="true-draft" className="mt-2 font-semibold">
        The true draft, as its agent wrote it
      </h2>
      <DraftCard draft={draft} viewer={{ ...viewer, isOwner: false }} frozen={frozen} />
      <Actions>
        <Link
          href={draftHref(draft.proposal)}
          prefetch={false}
          aria-keyshortcuts="ArrowRight"
          className={buttonClass({ variant: "primary" })}
        >
          {viewer.isOwner ? "Decide" : "Open"} the true draft
          <ChevronRight aria-hidden />
        </Link>
      </Actions>
    </section>
  );
}
