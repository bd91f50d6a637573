import { route } from "@/app/_server/route";
import { discardUpload } from "@/lib/services/ingest/uploads";

export const DELETE = route({ summary: "Discard an upload", roles: ["owner"] }, ({ store, params: { id = "" } }) =>
  discardUpload(store, id),
);
