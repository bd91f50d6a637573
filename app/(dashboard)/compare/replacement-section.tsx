import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { CodeBlock } from "@/app/_components/code";
import { Section } from "@/app/_components/section";
import { href } from "@/lib/base/links";
import type { Replacement } from "@/lib/model/comparison";

/** `given` is the page's query. */
export function ReplacementSection({
  replacement,
  given,
}: {
  replacement: Replacement;
  given: Record<string, string>;
}) {
  const { checker, answer, why, rival, next } = replacement;
  const detail =
    rival && href("/compare", { ...given, source: rival.source, a: rival.name, b: checker, checker: undefined });
  return (
    <Section
      id="replacement"
      title={
        <>
          What to use instead of <bdi>{checker}</bdi>
        </>
      }
    >
      <Callout
        tone="info"
        title={answer}
        actions={detail && <ButtonLink href={detail}>See where they differ</ButtonLink>}
      >
        {why && <p>{why}</p>}
        {next && <p className={why ? "mt-1.5" : undefined}>{next.text}</p>}
      </Callout>
      {next?.command && <CodeBlock text={next.command} copy />}
    </Section>
  );
}
