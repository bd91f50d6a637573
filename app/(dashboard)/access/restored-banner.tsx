import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Time } from "@/app/_components/time";
import type { Viewer } from "@/app/_server/viewer";
import { counted } from "@/lib/base/format";
import { listKeys } from "@/lib/services/access/keys";
import { listInvitations } from "@/lib/services/access/logins";
import { restoresOf } from "@/lib/store/queries/restores";

/** Shown on every page until each key and invitation from a backup is confirmed or revoked. */
export function RestoredBanner({ viewer: { store, now } }: { viewer: Viewer }) {
  const restore = restoresOf(store.db).at(-1);
  if (!restore) return null;
  const waiting = [...listKeys(store.db), ...listInvitations(store.db, now)].filter(({ unconfirmed }) => unconfirmed);
  if (waiting.length === 0) return null;
  return (
    <Callout
      tone="warn"
      title="This store was restored from a backup."
      actions={<ButtonLink href="/access">Confirm or revoke</ButtonLink>}
    >
      {counted(waiting.length, "key or invitation does", "keys or invitations do")} not work yet. Confirm those still in
      use, and revoke any that you had revoked since <Time at={restore.data.taken} />. Then lift the freeze in the
      Inbox.
    </Callout>
  );
}
