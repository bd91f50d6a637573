import { markHidden } from "@/lib/services/inbox/hidden-characters";

/** Past this many parts the labels are plain text, so that a message full of them cannot stall the page. */
const HIGHLIGHTED_PARTS = 1000;

/** An agent's text, with a label in place of each character that would not show. */
export function ExactText({ text }: { text: string }) {
  const parts = markHidden(text);
  const rest = parts.slice(HIGHLIGHTED_PARTS).map((part) => (part.hidden ? `[${part.text}]` : part.text));
  return (
    <bdi className="wrap-anywhere whitespace-pre-wrap">
      {parts.slice(0, HIGHLIGHTED_PARTS).map((part, index) =>
        part.hidden ? (
          <mark
            key={index}
            className="mx-px rounded border border-warn-line bg-warn-soft px-1 font-mono text-warn text-xs"
          >
            {part.text}
          </mark>
        ) : (
          part.text
        ),
      )}
      {rest.join("")}
    </bdi>
  );
}
