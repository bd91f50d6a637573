import { route } from "@/app/_server/route";
import { previewUpload, uploadReading } from "@/lib/services/ingest/uploads";

export const POST = route(
  { summary: "Show how an upload's first rows would be read", roles: ["owner"], body: uploadReading },
  ({ store, params: { id = "" }, body }) => previewUpload(store, id, body),
);
