import { Readable } from "node:stream";
import { download } from "@/app/_server/download";
import { route } from "@/app/_server/route";
import { UserError } from "@/lib/base/errors";
import { requireDraft } from "@/lib/services/gate/read-draft";

export const GET = route(
  { summary: "One of a draft's attachments, counted from 0", roles: ["auditor"] },
  ({ store, params: { id = "", index }, now }) => {
    const attachment = requireDraft(store.db, id, now).message?.attachments?.[Number(index)];
    if (attachment?.content_base64 === undefined) throw new UserError("The draft holds no such attachment.", 404);
    const content = Readable.from([Buffer.from(attachment.content_base64, "base64")]);
    return download(content, attachment.name.replace(/[^\w.-]/g, "_"), "application/octet-stream");
  },
);
