import { eq } from "drizzle-orm";
import { drafts } from "@/db/schema/gate";
import type { Projection } from "@/lib/ledger/projection";
import { draftClosedEvent, draftEvent } from "./events";

export const draftsProjection: Projection = {
  tables: [drafts],
  add(db, leaves) {
    for (const leaf of leaves) {
      if (draftEvent.is(leaf)) db.insert(drafts).values({ seq: leaf.seq, id: leaf.data.proposal }).run();
      if (!draftClosedEvent.is(leaf)) continue;
      db.update(drafts).set({ closed: leaf.seq }).where(eq(drafts.id, leaf.data.proposal)).run();
    }
  },
};
