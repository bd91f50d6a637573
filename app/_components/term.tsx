import type { ReactNode } from "react";
import { useId } from "react";
import type { GlossaryEntry, GlossaryTerm } from "@/lib/model/glossary";
import { GLOSSARY } from "@/lib/model/glossary";

/** A word of the glossary, which explains itself when pressed. Keep it out of links, buttons and headings. */
export function Term({ of, children }: { of: GlossaryTerm; children?: ReactNode }) {
  const id = useId();
  const { name, usual, meaning }: GlossaryEntry = GLOSSARY[of];
  return (
    <>
      <button
        type="button"
        popoverTarget={id}
        title={meaning}
        className="cursor-help! text-left underline decoration-line-strong decoration-dotted underline-offset-[3px] hover:decoration-current print:no-underline"
      >
        {children ?? name}
      </button>
      <span id={id} popover="auto" className="popover w-72 whitespace-normal p-3 text-left font-normal text-sm">
        <span className="block font-semibold">
          {name} {usual && <span className="font-normal text-muted">({usual})</span>}
        </span>
        {meaning}
      </span>
    </>
  );
}
