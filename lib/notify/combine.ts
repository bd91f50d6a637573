import { counted } from "@/lib/base/format";
import { worstFirst } from "@/lib/model/alerts";
import type { Notification } from "@/lib/model/notification";

/** With more alerts than this, the titles alone are listed. */
const MOST_IN_FULL = 5;

/** Several alerts' messages as one: openings first and worst first, then resolutions. A single message stays as it is. */
export function combine(messages: Notification[], link: string): Notification {
  const [first] = messages;
  if (!first) throw new Error("There is no message to send");
  if (messages.length === 1) return first;

  const resolved = messages.filter(({ type }) => type === "alert.resolved");
  const raised = messages
    .filter((message) => !resolved.includes(message))
    .sort((a, b) => (a.alert && b.alert ? worstFirst(a.alert, b.alert) : 0));
  const counts = [
    ...(raised.length > 0 ? [`${counted(raised.length, "alert")} raised`] : []),
    ...(resolved.length > 0 ? [`${counted(resolved.length, "alert")} closed`] : []),
  ];
  const lineOf = ({ title, lines }: Notification) =>
    `• ${title}.${messages.length <= MOST_IN_FULL ? ` ${lines[0] ?? ""}` : ""}`;
  return {
    id: `${first.id}_and_${messages.length - 1}`,
    type: "alert.several",
    at: first.at,
    title: counts.join(", "),
    lines: [...raised, ...resolved].map(lineOf),
    link,
    reached: first.reached,
    urgency: messages.some(({ urgency }) => urgency === "high") ? "high" : "normal",
  };
}
