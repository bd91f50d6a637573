import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { counted } from "@/lib/base/format";
import type { ImportName } from "@/lib/model/imports";
import { importHref } from "../links";

const SHOWN = 10;

export function ToReload({ later }: { later: ImportName[] }) {
  if (later.length === 0) return null;
  const links = later.slice(0, SHOWN).map((each) => (
    <ButtonLink key={`${each.import} ${each.source}`} href={importHref(each.import)}>
      {each.file}
    </ButtonLink>
  ));
  return (
    <Callout tone="warn" title={`${counted(later.length, "later import")} may need loading again`} actions={links}>
      They held rows that were already stored. Any that this import had stored left the figures with it.
    </Callout>
  );
}
