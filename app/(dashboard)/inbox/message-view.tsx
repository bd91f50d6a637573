import { Callout } from "@/app/_components/callout";
import { Code } from "@/app/_components/code";
import { Definition, Definitions } from "@/app/_components/definitions";
import { counted } from "@/lib/base/format";
import {
  type Attachment,
  attachmentDigest,
  everyRecipient,
  type Message,
  messageText,
} from "@/lib/model/message/message";
import { hasHidden } from "@/lib/services/inbox/hidden-characters";
import { ExactText } from "./exact-text";

/** Everything that the hash covers, whole and as text. */
export function MessageView({ id, message }: { id: string; message: Message }) {
  const { from, recipients, cc = [], bcc = [], subject, body, html, attachments = [] } = message;
  const addresses = [...everyRecipient(message), from ?? ""];
  return (
    <>
      <div className="flex flex-col gap-3 overflow-hidden p-4">
        {hasHidden(messageText(message) + (html ?? "")) && (
          <Callout tone="warn">This message has invisible or direction-changing characters. Each is marked.</Callout>
        )}
        {addresses.some((address) => /[^ -~]/.test(address)) && (
          <Callout tone="warn">An address has characters outside ASCII, which can look like other letters.</Callout>
        )}
        <Definitions>
          <Addresses term="From" addresses={from ? [from] : []} />
          <Addresses term="To" addresses={recipients} />
          {everyRecipient(message).length === 0 && <Definition term="To">Nobody named: it may be public</Definition>}
          <Addresses term="Cc" addresses={cc} />
          <Addresses term="Bcc" addresses={bcc} />
          {subject && (
            <Definition term="Subject">
              <span className="font-semibold">
                <ExactText text={subject} />
              </span>
            </Definition>
          )}
          {attachments.map((attachment, index) => (
            <Attached key={index} attachment={attachment} href={`/api/v1/drafts/${id}/attachments/${index}`} />
          ))}
        </Definitions>
      </div>
      <div className="overflow-hidden p-4 text-lg">
        {body.trim() === "" && <span className="text-muted italic">No text</span>}
        <ExactText text={body} />
      </div>
      {html && (
        <div className="overflow-hidden p-4">
          <p className="mb-2 text-muted text-sm">The HTML part. Most mail programs show this instead of the text.</p>
          <div className="font-mono text-xs/5">
            <ExactText text={html} />
          </div>
        </div>
      )}
    </>
  );
}

function Addresses({ term, addresses }: { term: string; addresses: string[] }) {
  if (addresses.length === 0) return null;
  return (
    <Definition term={addresses.length > 1 ? `${term} (${addresses.length})` : term}>
      {addresses.map((address, index) => (
        <div key={index} className="font-mono text-sm/5.5">
          <ExactText text={address} />
        </div>
      ))}
    </Definition>
  );
}

function Attached({ attachment, href }: { attachment: Attachment; href: string }) {
  const { name, content_base64 } = attachment;
  return (
    <Definition term="Attached">
      {content_base64 === undefined ? (
        <>
          <ExactText text={name} /> <span className="text-warn">(the agent gave only its digest)</span>
        </>
      ) : (
        <>
          <a href={href} download className="link">
            <ExactText text={name} />
          </a>{" "}
          <span className="text-muted">({counted(Buffer.byteLength(content_base64, "base64"), "byte")})</span>
        </>
      )}
      <div className="text-muted text-xs">
        SHA-256 <Code>{attachmentDigest(attachment)}</Code>
      </div>
    </Definition>
  );
}
