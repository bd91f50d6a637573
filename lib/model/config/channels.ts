import { z } from "zod";
import { isMailAddress } from "@/lib/outbound/mail-address";
import { smtpUrl } from "./gate";
import { httpUrl, name, oneOrMany } from "./values";

/** The part of a message's type before the dot. A message of any other topic goes to every channel. */
export const TOPICS = ["alert", "digest", "checkpoint", "draft"] as const;

const common = {
  name: name
    .optional()
    .describe("Its name, by default its kind. Waiting messages follow the name, so name two channels of one kind."),
  only: oneOrMany(z.enum(TOPICS))
    .optional()
    .describe("What it gets, by default all four. `checkpoint` is a signed note for auditors, about one a day."),
};

/** The least that Standard Webhooks allows. */
const MIN_KEY_BYTES = 24;
const NEEDS_KEY = `Expected whsec_ and then at least ${MIN_KEY_BYTES} bytes in base64. Make one with: echo whsec_$(openssl rand -base64 32)`;
const signingKey = z
  .string(NEEDS_KEY)
  .trim()
  .refine((key) => {
    const encoded = z.base64().safeParse(key.replace(/^whsec_/, "")).data ?? "";
    return Buffer.byteLength(encoded, "base64") >= MIN_KEY_BYTES;
  }, NEEDS_KEY);

const address = name.refine(isMailAddress, "Expected one bare address, such as me@example.com");

const webhook = z.strictObject({
  ...common,
  webhook: httpUrl.describe("Posts JSON to this address"),
  secret: oneOrMany(signingKey)
    .default([])
    .describe(
      "With `webhook`: a `whsec_` key of at least 24 bytes, or several while one replaces another. Without one, requests are unsigned.",
    ),
  headers: z.record(z.string(), z.string()).optional().describe("With `webhook`: the request's headers"),
});

const slack = z.strictObject({ ...common, slack: httpUrl.describe("A Slack incoming webhook") });

const telegram = z.strictObject({
  ...common,
  telegram: name
    .refine((token) => /^[\w:-]+$/.test(token), "Expected the bot's token, such as 123456:ABC-def")
    .describe("A Telegram bot's token"),
  chat_id: name.describe("With `telegram`: the chat"),
  thread_id: z.int().optional().describe("With `telegram`: a topic in that chat"),
  api_url: httpUrl.default("https://api.telegram.org").describe("With `telegram`: the Bot API's server"),
});

const ntfy = z.strictObject({
  ...common,
  ntfy: httpUrl
    .refine(
      (url) => /\/[\w-]{1,64}\/?$/.test(URL.parse(url)?.pathname ?? ""),
      "Expected the server's address, ending in the topic",
    )
    .describe("An ntfy topic, such as `https://ntfy.sh/my-topic`"),
  token: name.optional().describe("With `ntfy`: an access token"),
});

const email = z.strictObject({
  ...common,
  email: oneOrMany(address)
    .refine((list) => list.length > 0, "Expected an address")
    .describe("Mails these addresses"),
  smtp: smtpUrl.describe(
    "With `email`: `smtp://user:password@host:587` or `smtps://…`. A password travels only over TLS.",
  ),
  from: address.optional().describe("With `email`: the sender, by default the first address"),
});

export const CHANNEL_SCHEMAS = { webhook, slack, telegram, ntfy, email };
export type ChannelKind = keyof typeof CHANNEL_SCHEMAS;
export type ChannelOf<Kind extends ChannelKind> = z.infer<(typeof CHANNEL_SCHEMAS)[Kind]> & {
  kind: Kind;
  name: string;
};
export type Channel = { [Kind in ChannelKind]: ChannelOf<Kind> }[ChannelKind];

const KINDS = Object.keys(CHANNEL_SCHEMAS) as ChannelKind[];
const ONE_KIND = `Give each channel exactly one of ${KINDS.join(", ")}`;

/** Not a union, whose errors could not name the key at fault. */
const channel = z.record(z.string(), z.unknown(), ONE_KIND).transform((written, context) => {
  const [kind, another] = KINDS.filter((candidate) => candidate in written);
  if (!kind || another) {
    context.addIssue({ code: "custom", message: ONE_KIND });
    return z.NEVER;
  }
  const { data, error } = CHANNEL_SCHEMAS[kind].safeParse(written);
  for (const issue of error?.issues ?? []) context.addIssue({ ...issue });
  return data ? { ...data, kind } : z.NEVER;
});

/** The outbox knows a channel by its name, so that mending an address does not lose what waits for it. */
export const channelList = oneOrMany(channel)
  .transform((list) =>
    list.map((entry, index) => {
      const earlier = list.slice(0, index).filter((other) => other.kind === entry.kind && !other.name).length;
      return { ...entry, name: entry.name ?? (earlier === 0 ? entry.kind : `${entry.kind}-${earlier + 1}`) } as Channel;
    }),
  )
  .refine((list) => new Set(list.map((entry) => entry.name)).size === list.length, "Give each channel its own name");
