import { connection } from "next/server";
import { ButtonLink } from "./_components/button";
import { PlainFrame } from "./_components/shell/plain-frame";

export default async function NotFound() {
  // A page drawn at build time would lack the request's nonce, and its scripts would be refused.
  await connection();
  return (
    <PlainFrame title="There is no such page">
      <p className="text-muted">Check the address, or start from the review.</p>
      <ButtonLink href="/">Go to the review</ButtonLink>
    </PlainFrame>
  );
}
