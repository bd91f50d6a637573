"use client";

import { type ReactNode, useEffect, useRef, useState } from "react";
import { Callout } from "@/app/_components/callout";
import { Disclosure } from "@/app/_components/disclosure";
import { counted } from "@/lib/base/format";
import { ExactText } from "./exact-text";
import { hiddenWords, type InertHtml, inertHtml } from "./inert-html";

/** Past this height the frame scrolls. A page that sizes itself by its frame would otherwise grow for ever. */
const MOST_HEIGHT = 4000;

/** A mail's HTML roughly as a recipient sees it. It runs nothing, fetches nothing, and its links do not open. */
export function HtmlPreview({ html }: { html: string }) {
  const [made, setMade] = useState<{ html: string; inert: InertHtml }>();
  useEffect(() => setMade({ html, inert: inertHtml(html) }), [html]);
  const inert = made?.html === html ? made.inert : undefined;
  return (
    <div className="flex flex-col gap-2 overflow-hidden p-4">
      <p className="text-muted text-sm">The HTML part. Most mail programs show this instead of the text.</p>
      {inert && inert.leftOut.length > 0 && (
        <Callout tone="warn">
          The preview leaves out <ExactText text={inert.leftOut.slice(0, 20).join(", ")} />. Read the source.
        </Callout>
      )}
      {inert && <Frame page={inert.page} />}
      {inert && inert.links.length > 0 && (
        <Addresses summary={`${counted(inert.links.length, "link")}, and where each leads`}>
          {inert.links.map(({ text, target }, index) => (
            <li key={index}>
              <ExactText text={text} />
              <div className="font-mono text-xs/5">
                <ExactText text={target} />
              </div>
            </li>
          ))}
        </Addresses>
      )}
      {inert && inert.remote.length > 0 && (
        <Addresses summary={`${counted(inert.remote.length, "remote file")} that a recipient may load, not shown here`}>
          {inert.remote.map((address) => (
            <li key={address} className="font-mono text-xs/5">
              <ExactText text={address} />
            </li>
          ))}
        </Addresses>
      )}
      <Disclosure summary="The exact HTML source">
        <div className="font-mono text-xs/5">
          <ExactText text={html} />
        </div>
      </Disclosure>
    </div>
  );
}

/** As tall as its content, so that reaching the controls still means passing the whole message. */
function Frame({ page }: { page: string }) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [height, setHeight] = useState(80);
  const [hidden, setHidden] = useState<string[]>([]);
  function measure() {
    const preview = frame.current?.contentDocument;
    if (!preview) return;
    setHeight(Math.min(preview.documentElement.scrollHeight, MOST_HEIGHT));
    setHidden(hiddenWords(preview));
  }
  return (
    <>
      <iframe
        ref={frame}
        title="Preview of the HTML part"
        // The same origin lets this page measure the frame. With no allow-scripts, nothing inside can use it.
        sandbox="allow-same-origin"
        srcDoc={page}
        onLoad={measure}
        style={{ height }}
        className="box-content w-[calc(100%-2px)] rounded-lg border bg-white"
      />
      {hidden.length > 0 && (
        <Callout tone="warn" title="The HTML also has words that its styles hide">
          <ExactText text={hidden.join("\n")} />
        </Callout>
      )}
    </>
  );
}

function Addresses({ summary, children }: { summary: string; children: ReactNode }) {
  return (
    <Disclosure summary={summary}>
      <ul className="flex flex-col gap-2 text-sm">{children}</ul>
    </Disclosure>
  );
}
