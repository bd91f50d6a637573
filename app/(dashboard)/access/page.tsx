import Link from "next/link";
import { ActionButton } from "@/app/_components/action-button";
import { Badge, Tag } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { Code } from "@/app/_components/code";
import { PageHeader, Section } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { requireViewer } from "@/app/_server/viewer";
import { eventViews } from "@/lib/figures/evidence/event-view";
import { limitsText, loginEvent } from "@/lib/model/access";
import { evidenceHref } from "@/lib/model/evidence-filter";
import { type Key, listKeys } from "@/lib/services/access/keys";
import { listInvitations } from "@/lib/services/access/logins";
import { readEvents } from "@/lib/store/queries/events";
import { EventTable } from "../evidence/event-table";
import { InviteForm, KeyForm } from "./grant-forms";

export const metadata = { title: "Access" };

export default async function AccessPage() {
  const { store, config, isOwner, now } = await requireViewer();
  const logins = readEvents(store.db, loginEvent, { newestFirst: true, limit: 10 }).map(({ seq }) => seq);
  return (
    <>
      <PageHeader title="Access" description="Who can read and write. Every change here goes on the record." />
      <Section
        title="Auditors and labellers"
        description={
          <>
            An invitation is a link that works until it expires or is revoked.
            {isOwner && !config.public_url && (
              <>
                {" "}
                Set <Code>public_url</Code> for a link that works away from this machine.
              </>
            )}
          </>
        }
      >
        <Table
          label="Open invitations"
          rows={listInvitations(store.db, now)}
          rowKey={({ id }) => id}
          empty="Nobody is invited."
          columns={[
            nameColumn,
            roleColumn,
            { header: "Invited", cell: ({ created }) => <Time at={created} /> },
            { header: "Expires", cell: ({ expires }) => <Time at={expires} /> },
            actionsColumn("invitations"),
          ]}
        />
        {isOwner && <InviteForm />}
      </Section>
      <Section title="Keys" description="For programs. Give each its own, since events record the key that wrote them.">
        <Table
          label="Keys in force"
          rows={listKeys(store.db)}
          rowKey={({ id }) => id}
          empty="There are no keys."
          columns={[
            nameColumn,
            roleColumn,
            { header: "Limits", cell: (key) => <span className="wrap-anywhere">{limitsText(key) || "none"}</span> },
            { header: "Created", cell: ({ created }) => <Time at={created} /> },
            actionsColumn("keys"),
          ]}
        />
        {isOwner && <KeyForm />}
      </Section>
      <Section
        title="Recent logins"
        actions={
          <>
            <ActionButton path="/api/v1/session/end-others" done="Your other browsers are signed out.">
              Sign out my other browsers
            </ActionButton>
            <ButtonLink href={evidenceHref({ type: loginEvent.name })}>All logins</ButtonLink>
          </>
        }
      >
        <EventTable label="Recent logins" events={eventViews(store.db, logins)} empty="No browser has signed in." />
      </Section>
    </>
  );
}

const nameColumn: Column<Key> = {
  header: "Name",
  cell: ({ name, unconfirmed }) => (
    <span className="flex flex-wrap items-center gap-2">
      <Link href={evidenceHref({ key: name })} prefetch={false} className="link wrap-anywhere">
        {name}
      </Link>
      {unconfirmed && <Badge tone="warn">Unconfirmed</Badge>}
    </span>
  ),
};

const roleColumn: Column<Key> = { header: "Role", cell: ({ role }) => <Tag>{role}</Tag> };

function actionsColumn(kind: "keys" | "invitations"): Column<Key> {
  return {
    header: "Actions",
    hideHeader: true,
    numeric: true,
    cell: ({ id, name, unconfirmed }) => (
      <div className="flex flex-wrap justify-end gap-2">
        {unconfirmed && (
          <ActionButton small path={`/api/v1/${kind}/${id}/confirm`} label={`Confirm ${name}`}>
            Confirm
          </ActionButton>
        )}
        <ActionButton
          small
          variant="danger"
          path={`/api/v1/${kind}/${id}/revoke`}
          label={`Revoke ${name}`}
          confirm={`Revoke ${name}? It stops working at once.`}
        >
          Revoke
        </ActionButton>
      </div>
    ),
  };
}
