import { Callout } from "@/app/_components/callout";
import { Code } from "@/app/_components/code";
import { Definition, Definitions } from "@/app/_components/definitions";
import { Disclosure } from "@/app/_components/disclosure";
import { DownloadLink } from "@/app/_components/download";
import { counted } from "@/lib/base/format";
import { isCalendar } from "@/lib/model/message/calendar-file";
import { messageIds } from "@/lib/model/message/content-hash";
import {
  type Attachment,
  attachmentDigest,
  everyRecipient,
  type Message,
  messageText,
} from "@/lib/model/message/message";
import { bareAddress, parseMailbox } from "@/lib/outbound/mail-address";
import { hasHidden } from "@/lib/services/inbox/hidden-characters";
import { ExactText } from "./exact-text";
import { HtmlPreview } from "./html-preview";
import { InviteView } from "./invite-view";

/** Everything that the hash covers. `sender` is the transport's own address. */
export function MessageView({ id, message, sender }: { id: string; message: Message; sender?: string }) {
  const { from, recipients, cc = [], bcc = [], subject, body, html, attachments = [] } = message;
  const { reply_to, in_reply_to, references } = message;
  const addresses = [...everyRecipient(message), from ?? "", reply_to ?? ""].map(bareAddress);
  const calendars = attachments.filter(isCalendar);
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
          <Addresses term="Replies go to" addresses={reply_to ? [reply_to] : []} />
          <Thread answers={messageIds(in_reply_to)} references={messageIds(references)} />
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
      {html && <HtmlPreview html={html} />}
      {calendars.map((attachment, index) => (
        <InviteView
          key={index}
          attachment={attachment}
          parties={[...everyRecipient(message), from ?? sender ?? ""]}
          isAlone={calendars.length === 1}
        />
      ))}
    </>
  );
}

function Addresses({ term, addresses }: { term: string; addresses: string[] }) {
  if (addresses.length === 0) return null;
  return (
    <Definition term={addresses.length > 1 ? `${term} (${addresses.length})` : term}>
      {addresses.map((address, index) => (
        <Address key={index} written={address} />
      ))}
    </Definition>
  );
}

/** The address comes first, since the agent chose the name and only the address decides who gets the message. */
function Address({ written }: { written: string }) {
  const { address, name } = parseMailbox(written) ?? { address: written };
  return (
    <div className="text-sm/5.5">
      <span className="font-mono">
        <ExactText text={address} />
      </span>
      {name && (
        <span className="text-muted">
          {" "}
          named <ExactText text={name} />
        </span>
      )}
    </div>
  );
}

function Thread({ answers, references }: { answers: string[]; references: string[] }) {
  const ids = (list: string[]) => (
    <div className="font-mono text-muted text-xs/5.5">
      <ExactText text={list.map((id) => `<${id}>`).join("\n")} />
    </div>
  );
  return (
    <>
      {answers.length > 0 && <Definition term="In reply to">{ids(answers)}</Definition>}
      {references.length > 0 && (
        <Definition term="Thread">
          <Disclosure summary={counted(references.length, "earlier message")}>{ids(references)}</Disclosure>
        </Definition>
      )}
    </>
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
          <DownloadLink href={href} className="link">
            <ExactText text={name} />
          </DownloadLink>{" "}
          <span className="text-muted">({counted(Buffer.byteLength(content_base64, "base64"), "byte")})</span>
        </>
      )}
      <div className="text-muted text-xs">
        SHA-256 <Code>{attachmentDigest(attachment)}</Code>
      </div>
    </Definition>
  );
}
