"use client";

import { Button } from "./_components/button";
import { Code } from "./_components/code";
import { PlainFrame } from "./_components/shell/plain-frame";

export default function ErrorPage({ error }: { error: Error & { digest?: string } }) {
  return (
    <PlainFrame title="This page could not be drawn">
      <p className="text-muted">
        Do not take this as an all clear. The server's log says what went wrong
        {error.digest && (
          <>
            , under <Code>{error.digest}</Code>
          </>
        )}
        .
      </p>
      <Button onClick={() => window.location.reload()}>Try again</Button>
    </PlainFrame>
  );
}
