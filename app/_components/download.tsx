"use client";

import { type ComponentProps, useState } from "react";
import { ErrorText } from "./fields";
import { sessionHeaders } from "./session";

/** Saves a route's file. A refusal becomes `error`, where a plain link would show or save its JSON. */
export function useDownload() {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<string>();

  async function download(url: string) {
    if (pending) return;
    setPending(true);
    setError(undefined);
    setError(await save(url).catch(() => "The download broke off. Check that the server is running, and try again."));
    setPending(false);
  }
  return { download, pending, error };
}

export function DownloadLink({ href, ...rest }: ComponentProps<"a"> & { href: string }) {
  const { download, pending, error } = useDownload();
  return (
    <>
      <a
        {...rest}
        href={href}
        download
        aria-disabled={pending}
        onClick={(event) => {
          event.preventDefault();
          void download(href);
        }}
      />
      <ErrorText>{error}</ErrorText>
    </>
  );
}

const KEPT_MS = 60_000;

/** Gives why the server refused, if it did. */
async function save(url: string): Promise<string | undefined> {
  const response = await fetch(url, { headers: sessionHeaders() });
  if (!response.ok) return (await response.json().catch(() => ({}))).error ?? `The server answered ${response.status}.`;
  const link = document.createElement("a");
  link.download = /filename="([^"]*)"/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? "";
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  // The browser reads it some time after the click.
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
  return undefined;
}
