import { route } from "@/app/_server/route";
import { createCheckpoint, latestCheckpointNote, publicKeyOf } from "@/lib/services/proof/checkpoint";

export const GET = route(
  { summary: "The latest checkpoint, and the public key", roles: ["auditor"] },
  ({ store: { db } }) => {
    const latest = latestCheckpointNote.get(db);
    return { size: latest?.size ?? null, checkpoint: latest?.note ?? null, public_key: publicKeyOf(db) };
  },
);

export const POST = route(
  { summary: "Sign the ledger now", roles: ["owner"] },
  async ({ store: { db }, caller, now }) => {
    const { size, note } = await createCheckpoint(db, { cause: "asked", by: caller.name }, now);
    return { size, checkpoint: note, public_key: publicKeyOf(db) };
  },
);
