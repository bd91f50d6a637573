import { Code } from "@/app/_components/code";
import { Stat, Stats } from "@/app/_components/stat";
import { Time } from "@/app/_components/time";
import { count } from "@/lib/base/format";
import type { PassHealth, PingHealth } from "@/lib/services/alerts/health";
import type { Alert } from "@/lib/store/queries/alerts";

const PASSES = {
  ok: { value: "Running", tone: "good" },
  starting: { value: "Starting", tone: "unknown" },
  stale: { value: "Stopped", tone: "bad" },
} as const;

export function Overview({ open, passes, ping }: { open: Alert[]; passes: PassHealth; ping: PingHealth | null }) {
  const critical = open.filter(({ facts }) => facts.severity === "critical").length;
  const noneOpen =
    passes.status === "ok" ? "The review also shows what is untested" : "Dissent has not looked for one lately";
  return (
    <Stats>
      <Stat
        label="Open alerts"
        value={count(open.length)}
        tone={critical > 0 ? "bad" : open.length > 0 ? "warn" : undefined}
        hint={open.length > 0 ? `${count(critical)} critical` : noneOpen}
      />
      <Stat
        label="Watching"
        {...PASSES[passes.status]}
        hint={
          <>
            {passes.lastPass === null ? "It has not looked yet" : <Latest what="Last looked" at={passes.lastPass} />}
            {passes.problem && <span className="wrap-anywhere block">{passes.problem}</span>}
          </>
        }
      />
      <Ping ping={ping} />
    </Stats>
  );
}

function Ping({ ping }: { ping: PingHealth | null }) {
  const label = "Dead-man ping";
  if (!ping) {
    const hint = (
      <>
        Set <Code>alerts.ping</Code> to hear if Dissent itself stops
      </>
    );
    return <Stat label={label} value="Not set" tone="unknown" hint={hint} />;
  }
  if (ping.error) return <Stat label={label} value="Failing" tone="bad" hint={ping.error} />;
  if (ping.at === null) return <Stat label={label} value="Not sent yet" tone="unknown" />;
  return <Stat label={label} value="Answered" hint={<Latest what="Last ping" at={ping.at} />} />;
}

function Latest({ what, at }: { what: string; at: number }) {
  return (
    <>
      {what} <Time at={at} />
    </>
  );
}
