import { ExactText } from "./exact-text";

/** Set apart from the message and from Dissent's own words, since an agent can write "already checked" here. */
export function AgentNote({ note }: { note: string }) {
  return (
    <figure className="overflow-hidden bg-sunken px-4 py-3">
      <figcaption className="text-muted text-sm">
        The agent's note. Nobody has checked it, and it is not sent.
      </figcaption>
      <blockquote className="mt-1 border-l-2 pl-3 italic">
        <ExactText text={note} />
      </blockquote>
    </figure>
  );
}
