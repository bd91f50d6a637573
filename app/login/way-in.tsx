"use client";

import { useEffect, useState } from "react";
import { CodeBlock } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { wasGuest } from "@/app/_components/session";

/** How to get a link that signs in. A guest cannot run commands on the server. */
export function WayIn() {
  const [isGuest, setGuest] = useState(false);
  useEffect(() => setGuest(wasGuest()), []);
  const forOwner = (
    <>
      <p className="text-muted">Dissent has no passwords. Run this where it is served, and open the link it prints.</p>
      <CodeBlock text="dissent login" copy />
    </>
  );
  return isGuest ? (
    <>
      <p className="text-muted">
        Open your invitation link again. If it has expired or been revoked, ask the owner for a new one.
      </p>
      <Disclosure summary="I am the owner">{forOwner}</Disclosure>
    </>
  ) : (
    <>
      {forOwner}
      <p className="text-muted text-sm">If you audit or label, ask the owner for an invitation.</p>
    </>
  );
}
