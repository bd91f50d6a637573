import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Code, CodeBlock } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { Pager } from "@/app/_components/pager";
import { Card, PageHeader, Section } from "@/app/_components/section";
import { Term } from "@/app/_components/term";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { DAY_MS, dayOf, earliest } from "@/lib/base/days";
import { counted, dayName, percent } from "@/lib/base/format";
import { auditFloors } from "@/lib/figures/findings/floor-lowered";
import { auditGuards } from "@/lib/figures/findings/unknown-gates";
import { reportContext } from "@/lib/figures/report/report";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { floorOf } from "@/lib/model/config/pairs";
import { type ConfigChange, configChanges } from "@/lib/services/setup/changes";
import { type Rates, ratesOn } from "@/lib/services/setup/claims";
import { Change } from "./change";
import { DefaultClaims } from "./default-claims";

export const metadata = { title: "Config" };

const PAGE_SIZE = 20;
/** An older lowering is marked only in the history. */
const RECENT_MS = 28 * DAY_MS;

export default async function ConfigPage(props: PageProps) {
  const { store, config, now, isOwner } = await requireViewer();
  const page = Math.max(1, Math.floor(Number((await queryOf(props)).page)) || 1);
  const { changes, total, current } = configChanges(store.db, { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE });
  const today = dayOf(now, config.timezone);
  // From the oldest change on this page, so that each shows what it lowered.
  const since = earliest(today, dayOf(changes.at(-1)?.at ?? now, config.timezone));
  const context = reportContext(store.db, config, { from: since, to: today }, now);
  const { findings } = auditFloors(context);
  const loweredBy = ({ seq }: ConfigChange) => findings.filter(({ events }) => events.includes(seq));
  const lastLowering = changes.find((change) => loweredBy(change).length > 0 && now - change.at < RECENT_MS);
  const defaults = ratesOn(config.defaults.claims, today);
  return (
    <>
      <PageHeader title="Config" description="The settings in force, and every change to them." />
      {auditGuards(context).findings.map(({ kind, subject, summary, next }) => (
        <Callout
          key={subject}
          tone="warn"
          title={`${titleOf(kind)}: ${subject}`}
          actions={
            isOwner && (
              <>
                <ButtonLink href="#file">Find the config file</ButtonLink>
                <ButtonLink href="/sources">Load its log</ButtonLink>
              </>
            )
          }
        >
          {summary} {next.replaceAll("`", "")}
        </Callout>
      ))}
      {lastLowering && (
        <Callout
          tone="warn"
          title={`A floor was lowered on ${dayName(dayOf(lastLowering.at, config.timezone))}`}
          actions={<ButtonLink href={`#change-${lastLowering.seq}`}>See the change</ButtonLink>}
        />
      )}
      <Section
        id="default-claims"
        title="Default claims"
        description={
          <>
            They give a <Term of="floor">floor</Term> to every <Term of="pair">pair</Term> that has no{" "}
            <Term of="claims">claims</Term> of its own.
          </>
        }
      >
        {isOwner ? (
          <DefaultClaims saved={defaults} />
        ) : (
          <Card>
            <p>{claimsText(defaults)}</p>
          </Card>
        )}
      </Section>
      <Section
        id="file"
        title="The file"
        description={
          isOwner && (
            <>
              Everything else is set by editing this file on the server, and takes effect at once. If it does not exist,{" "}
              <Code>dissent init</Code> writes one with examples.
            </>
          )
        }
      >
        {isOwner && <CodeBlock text={store.configFile} copy />}
        {current ? (
          <Disclosure boxed summary="In force now">
            <CodeBlock text={current} />
          </Disclosure>
        ) : (
          <p className="text-muted">Nothing is set yet.</p>
        )}
      </Section>
      {(total > 1 || current) && (
        <Section
          title="History"
          description={`${counted(total, "version")}, newest first. Comments are not recorded, and secrets only in outline.`}
        >
          {changes.map((change) => (
            <Change key={change.seq} change={change} lowered={loweredBy(change)} />
          ))}
          <Pager page={page} size={PAGE_SIZE} total={total} />
        </Section>
      )}
    </>
  );
}

function claimsText(claims?: Rates): string {
  if (!claims) return "None are set. Only the owner can set them.";
  const { error_rate, catch_rate } = claims;
  return `The maker errs on ${percent(error_rate)} and the checker catches ${percent(catch_rate)}, which is a floor of ${percent(floorOf(claims))}.`;
}
