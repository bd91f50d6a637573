import { ActionButton } from "@/app/_components/action-button";
import { Callout } from "@/app/_components/callout";
import { Code, CodeBlock } from "@/app/_components/code";
import { Definition, Definitions } from "@/app/_components/definitions";
import { Disclosure } from "@/app/_components/disclosure";
import { Section } from "@/app/_components/section";
import { counted } from "@/lib/base/format";
import type { InclusionProof } from "@/lib/services/proof/inclusion";

export function ProofSection({ proof: { leaf, leaf_hash, inclusion } }: { proof: InclusionProof }) {
  return (
    <Section title="Proof">
      {!inclusion ? (
        <Callout
          tone="unknown"
          title="No checkpoint covers it yet"
          actions={<ActionButton path="/api/v1/checkpoints">Sign a checkpoint now</ActionButton>}
        >
          A checkpoint signs every event so far. One is made daily, and at each export and sign-off.
        </Callout>
      ) : inclusion.holds ? (
        <Callout
          tone="good"
          title={`It is unchanged since a checkpoint signed it, as one of ${counted(inclusion.size, "event")}`}
        >
          That is this server's own word. The proof below lets you verify it without the server.
        </Callout>
      ) : (
        <Callout tone="bad" title="Its proof does not hold">
          This event or one near it was changed after the checkpoint was signed. <Code>dissent verify</Code> says which.
        </Callout>
      )}
      <Disclosure boxed summary="The leaf and its inclusion proof">
        <Definitions>
          <Definition term="Leaf">
            <CodeBlock text={leaf} copy scroll="The leaf" />
          </Definition>
          <Definition term="Leaf hash">
            <Code>{leaf_hash}</Code>
          </Definition>
          {inclusion && (
            <>
              <Definition term={`Path from index ${inclusion.index}`}>
                <CodeBlock text={inclusion.path.join("\n")} copy />
              </Definition>
              <Definition term="Checkpoint">
                <CodeBlock text={inclusion.checkpoint} copy />
              </Definition>
            </>
          )}
        </Definitions>
      </Disclosure>
    </Section>
  );
}
