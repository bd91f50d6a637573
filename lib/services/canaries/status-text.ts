import { count } from "@/lib/base/format";
import type { Tokens } from "@/lib/model/events/canaries";
import type { CanaryStatus } from "./status";

const WAYS = {
  command: "Dissent runs the checker's command, which measures it in isolation.",
  http: "Dissent calls the checker over HTTP, which measures it in isolation.",
  openai: "Dissent calls the checker's model with your prompt, which measures it in isolation.",
  claude_hook: "Dissent shows the hook tool calls that are never made, which measures it in isolation.",
  replay: "Dissent replays recent real requests with other work in them, which measures the live prompt and model.",
  seats: "Dissent calls each member and derives the panel's result, which measures it in isolation.",
  pull: "The pipeline pulls canaries into its real queue, which measures the live path.",
  inbox:
    "When one is due, the agent's next draft that fits reaches the Inbox with one fault planted in it, which measures the live path. The true draft follows.",
};

/** How a pair gets its canaries, and how long they will last. */
export function supplyText({
  via,
  per_week,
  weekly_cap,
  unseen,
  mutators,
  exhausted,
  ids_stand_out,
  challenger,
  own_work_only,
  tokens,
}: CanaryStatus): string {
  const isCapped = weekly_cap !== null && weekly_cap < per_week;
  const sentences = [
    via && WAYS[via],
    per_week > 0 ? `${per_week} a week are scheduled, at random times.` : "None is scheduled: set per_week for that.",
    isCapped && `At this week's volume, max_share of a person's queue allows only ${weekly_cap}.`,
    challenger && `Each replay is put to the challenger ${challenger} too.`,
    own_work_only &&
      "Only each request's own work is used, in altered copies: the text around it has not stayed the same from call to call, so a library item would be out of place.",
    unseen &&
      !own_work_only &&
      !exhausted &&
      `The library has ${unseen.bad} known-bad and ${unseen.good} known-good canaries left${mutators ? ", and more are made by altering copies of approved work" : ""}.`,
    ids_stand_out &&
      "Live proposal ids are short, so a canary's is longer and gives it away. Keep ids from the checker, or use random ones.",
    tokens &&
      (tokens.total.input + tokens.total.output > 0
        ? `Replays used ${tokensText(tokens.last_7_days)} in the last 7 days, and ${tokensText(tokens.total)} in all.`
        : "Replays have used no tokens so far."),
  ];
  return sentences.filter(Boolean).join(" ");
}

export function tokensText({ input, output }: Tokens): string {
  return `${count(input)} input and ${count(output)} output tokens`;
}

export const EXHAUSTED =
  "The library is exhausted: nothing is left that this version of the checker has not seen, and a repeat would be no " +
  "new trial. Add items, turn on `mutators`, or give the checker a new `version` once it has changed.";
