import clsx from "clsx";
import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";
import { ScrollArea } from "./table";

/** A command, field name or hash inside a sentence. */
export function Code({ children }: { children: ReactNode }) {
  return <code className="wrap-anywhere rounded bg-sunken px-1 py-px font-mono text-[0.9em]">{children}</code>;
}

interface CodeBlockProps {
  text: string;
  copy?: boolean;
  /** Caps the height and scrolls the rest, under this name. Never for text that someone must read whole to approve. */
  scroll?: string;
}

/** Code or users' raw text, exactly as given and wrapped to fit. */
export function CodeBlock({ text, copy, scroll }: CodeBlockProps) {
  const block = (
    <pre className={clsx("wrap-anywhere whitespace-pre-wrap p-3 font-mono text-xs/5", copy && "pr-12")}>{text}</pre>
  );
  return (
    <div className="relative min-w-0 rounded-lg border bg-sunken">
      {scroll ? (
        <ScrollArea label={scroll} className="max-h-96 rounded-lg">
          {block}
        </ScrollArea>
      ) : (
        block
      )}
      {copy && (
        <div className="absolute top-2 right-2">
          <CopyButton text={text} />
        </div>
      )}
    </div>
  );
}
