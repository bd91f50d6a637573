import type { ReportContext } from "@/lib/figures/pairs/context";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { compareModels, describeParty } from "./models";

/** Whether one of a checker's models or versions, in use or not, would be the model that its maker runs now. */
export function isMakersModel(
  { config, changesOf }: Pick<ReportContext, "config" | "changesOf">,
  pair: PairHistory,
  variant: string,
): boolean {
  const changes = changesOf(pair);
  const modelChanges = (role: string) => changes.filter((change) => change.role === role && change.what === "model");
  const declared = (name: string) => describeParty(config, name).model ?? name;
  const orElse = (logged: string[], model: string) => (logged.some(Boolean) ? logged.filter(Boolean) : [model]);

  const latest = modelChanges("maker").at(-1)?.to;
  const made = orElse(latest ? [latest] : pair.streams.map(({ makerModel }) => makerModel), declared(pair.maker));

  // A version is a name for whichever model ran under it.
  const logged = pair.streams.flatMap((stream) => (stream.checkerVersion === variant ? stream.checkerModel : []));
  const ended = changes.findLast(
    ({ role, what, from }) => role === "checker" && what === "version" && from === variant,
  );
  const modelThen = ended && modelChanges("checker").find(({ day }) => day >= ended.day)?.from;
  const checked = logged.length > 0 || ended ? orElse(logged, modelThen ?? declared(pair.checker)) : [variant];

  return made.some((one) => checked.some((other) => compareModels(one, other, config.families) === "same"));
}
