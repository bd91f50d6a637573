import { ActionButton } from "@/app/_components/action-button";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { Finding } from "@/lib/model/report";
import type { Pause } from "@/lib/services/canaries/planting/pause";

const CAUSES = {
  canary_released: "A known-bad canary got out. None is sent until you have fixed that and resume them.",
  owner: "None is sent until you resume them.",
  config: "The config says so, under canaries.paused.",
};

export function PauseNotice({ pause: { cause } }: { pause: Pause }) {
  const wasReleased = cause === "canary_released";
  const action =
    cause === "config" ? (
      <ButtonLink href="/config#file">Find the config file</ButtonLink>
    ) : (
      <ActionButton
        path="/api/v1/canaries/resume"
        body={{ was: cause }}
        confirm={wasReleased ? "Resume canaries? Do so only once the way that one got out is closed." : undefined}
      >
        Resume
      </ActionButton>
    );
  return (
    <Callout tone={wasReleased ? "bad" : "warn"} title="Canaries are paused" actions={action}>
      {CAUSES[cause]}
    </Callout>
  );
}

/** A pause, and whatever the audit of the canaries found. */
export function Notices({ pause, findings }: { pause: Pause | null; findings: Finding[] }) {
  const own = findings.filter(({ kind }) => kind.startsWith("canary_"));
  if (!pause && own.length === 0) return null;
  return (
    <div className="flex flex-col gap-3">
      {pause && <PauseNotice pause={pause} />}
      {own.map(({ kind, summary, next, evidence }) => (
        <Callout
          key={kind}
          tone="bad"
          title={summary}
          actions={<ButtonLink href={evidenceHref(evidence)}>See the events</ButtonLink>}
        >
          {next}
        </Callout>
      ))}
    </div>
  );
}
