import { isUserError } from "@/lib/base/errors";
import { ButtonLink } from "./button";
import { Callout } from "./callout";
import { PageHeader } from "./section";

/** The page for a query that was refused, saying why. Any error but a UserError is thrown on. */
export function BadAddress({ title, error, reset }: { title: string; error: unknown; reset: string }) {
  if (!isUserError(error)) throw error;
  return (
    <>
      <PageHeader title={title} />
      <Callout
        tone="warn"
        title={error.status === 503 ? "This page cannot be shown just now" : "This address cannot be shown"}
        actions={<ButtonLink href={reset}>Start again</ButtonLink>}
      >
        {error.message}
      </Callout>
    </>
  );
}
