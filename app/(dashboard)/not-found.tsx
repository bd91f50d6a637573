import { ButtonLink } from "@/app/_components/button";
import { PageHeader } from "@/app/_components/section";

export default function NotFound() {
  return (
    <PageHeader
      title="Not found"
      description="This store holds nothing at this address."
      actions={<ButtonLink href="/">Go to the review</ButtonLink>}
    />
  );
}
