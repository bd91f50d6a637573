import { type Db, query } from "@/db/connection";

/** Whether a verdict or label of Dissent's own has an ingested one against it, on the same proposal. */
export function hasContestedDecisions(db: Db): boolean {
  const contested = query(
    db,
    `SELECT 1 FROM origins own_origin
     CROSS JOIN events own INDEXED BY events_by_origin ON own.origin = own_origin.id
     CROSS JOIN events other INDEXED BY events_by_proposal
       ON other.proposal_key = own.proposal_key AND other.proposal = own.proposal AND other.type = own.type
     CROSS JOIN origins other_origin ON other_origin.id = other.origin
     LEFT JOIN streams a ON a.id = own.stream LEFT JOIN streams b ON b.id = other.stream
     WHERE own_origin.import = '' AND own.type IN ('verdict', 'label') AND other_origin.import <> '' AND NOT other.retracted
       AND a.maker IS b.maker AND a.checker IS b.checker`,
  );
  return contested.get() !== undefined;
}
