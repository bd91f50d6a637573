import { prepared } from "@/db/connection";
import { draftClosedEvent, draftEditedEvent, draftEvent } from "@/lib/model/events/drafts";
import type { Projection } from "./projection";

export const draftsProjection: Projection = {
  tables: ["drafts"],
  add(db, leaves) {
    for (const leaf of leaves) {
      if (draftEvent.is(leaf))
        prepared(db, "INSERT INTO drafts (seq, id, pipeline_proposal) VALUES (?, ?, ?)").run(
          leaf.seq,
          leaf.data.proposal,
          leaf.data.pipeline_proposal ?? null,
        );
      if (draftEditedEvent.is(leaf))
        prepared(db, "UPDATE drafts SET edited = ? WHERE id = ?").run(leaf.seq, leaf.data.proposal);
      if (draftClosedEvent.is(leaf))
        prepared(db, "UPDATE drafts SET closed = ? WHERE id = ?").run(leaf.seq, leaf.data.proposal);
    }
  },
};
