import type { ReactNode } from "react";
import { ToneIcon } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { KeepFresh } from "@/app/_components/shell/keep-fresh";
import { LabellerShell } from "@/app/_components/shell/labeller-shell";
import { Shell } from "@/app/_components/shell/shell";
import { SignOut } from "@/app/_components/shell/sign-out";
import type { Viewer } from "@/app/_server/viewer";
import { requireViewerOrLabeller } from "@/app/_server/viewer";
import { someOf } from "@/lib/base/format";
import { partsInUse } from "@/lib/figures/report/in-use";
import { healthWarnings, openAlertCount } from "@/lib/services/alerts/health";
import { isFrozen } from "@/lib/store/freeze-file";
import { interruptedImports } from "@/lib/store/imports/shortfalls";
import { countWaiting } from "@/lib/store/queries/drafts";
import { demoNote } from "@/lib/store/work/notes";
import { RestoredBanner } from "./access/restored-banner";

export const dynamic = "force-dynamic";

export default async function DashboardLayout({ children }: { children: ReactNode }) {
  const viewer = await requireViewerOrLabeller();
  const { store, config, isOwner, name, role } = viewer;
  if (role === "labeller") {
    return (
      <LabellerShell zone={config.timezone} footer={<SignOut name={name} role={role} />}>
        {children}
        <KeepFresh />
      </LabellerShell>
    );
  }
  const frozen = isFrozen(store.dir);
  const { gate, inbox, panels, benchmark } = partsInUse(store.db, config);
  const inUse = { "/gate": gate || frozen, "/inbox": inbox, "/panels": panels };
  return (
    <Shell
      viewer={{ zone: config.timezone, canAct: isOwner }}
      menu={{
        counts: {
          "/gate": { count: frozen ? "frozen" : 0 },
          "/inbox": { count: countWaiting(store.db), meaning: "waiting" },
          "/alerts": { count: openAlertCount(store.db, config, null, viewer.now), meaning: "open" },
        },
        unused: Object.entries(inUse).flatMap(([path, isUsed]) => (isUsed ? [] : path)),
        opensOnCompare: benchmark,
      }}
      banners={<Banners viewer={viewer} />}
      footer={<SignOut name={name} role={role} />}
    >
      {children}
      <KeepFresh />
    </Shell>
  );
}

function Banners({ viewer }: { viewer: Viewer }) {
  const { store, now } = viewer;
  const configProblem = store.configProblem();
  const interrupted = interruptedImports(store.db, now).map(({ file }) => file);
  return (
    <>
      {configProblem && (
        <Callout
          tone="bad"
          title="The config cannot be read. The last good one is still in force."
          actions={<ButtonLink href="/config#file">Find the config file</ButtonLink>}
        >
          {/* The message can quote the file, which may hold secrets. */}
          {viewer.isOwner && <span className="whitespace-pre-line">{configProblem}</span>}
        </Callout>
      )}
      {healthWarnings(store, now).map(({ title, detail }) => (
        <Callout key={title} tone="bad" title={title} actions={<ButtonLink href="/alerts">See alerts</ButtonLink>}>
          {detail}
        </Callout>
      ))}
      <RestoredBanner viewer={viewer} />
      {interrupted.length > 0 && (
        <Callout
          tone="warn"
          title={`The import of ${someOf(interrupted)} was interrupted`}
          actions={<ButtonLink href="/sources">See sources</ButtonLink>}
        >
          Only part of it was stored, so figures lack rows. Load it again, or retract it.
        </Callout>
      )}
      {demoNote.get(store.db) && (
        <p className="-mt-3 -mb-3 flex gap-1.5 text-info text-sm">
          <ToneIcon tone="info" className="mt-0.5" />
          This is the demo. All its data is generated.
        </p>
      )}
    </>
  );
}
