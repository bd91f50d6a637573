"use client";

import { useState } from "react";
import { Button } from "@/app/_components/button";
import { ErrorText } from "@/app/_components/fields";
import { useApi } from "@/app/_components/use-api";
import { OwnerOnly } from "@/app/_components/viewer";

export function TestButton({ channel }: { channel: string }) {
  const { post, pending, error } = useApi();
  const [said, setSaid] = useState("");

  async function test() {
    if (pending) return;
    setSaid("Sending…");
    const answer = await post<{ delivered: boolean }>("/api/v1/alerts/test", { channel });
    setSaid(answer?.delivered ? "The test arrived." : answer ? "The test failed." : "");
  }

  return (
    <OwnerOnly>
      <div className="flex flex-wrap items-center gap-2 sm:flex-row-reverse print:hidden">
        <Button small onClick={test} aria-disabled={pending} aria-label={`Send a test to ${channel}`}>
          Send a test
        </Button>
        <span role="status" className="text-muted text-sm empty:sr-only">
          {said}
        </span>
        <ErrorText>{error}</ErrorText>
      </div>
    </OwnerOnly>
  );
}
