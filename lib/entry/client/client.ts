import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import { messageOf } from "@/lib/base/errors";
import type { VerdictData } from "@/lib/model/events/verdicts";
import type { DraftReceipt, DraftState, draftRequest, GateAnswer, OwnDraft } from "@/lib/services/gate/api";
import { DissentError, NotDelivered, Refused, Unreachable } from "./errors";

export interface ClientOptions {
  /** Default: `DISSENT_URL`, else http://127.0.0.1:4747. */
  url?: string;
  /** Default: `DISSENT_KEY`. Logging and pulling canaries need a `writer` key, and the gate an `agent` key. */
  key?: string;
  /** For one request. Keep it above the transport's own time-out. */
  timeoutMs?: number;
}

/** `note` and `proposal` go with a draft, and are left out when the message is sent. */
export type Message = z.input<typeof draftRequest>;

export interface LoggedVerdict extends Omit<VerdictData, "content_hash_derived"> {
  /** Default: now. */
  at?: string | Date;
  reason?: string;
  content?: string;
}

/** A proposal to slip into the checker's queue. Nothing says whether it is a bad one or a decoy. */
export interface Canary {
  proposal: string;
  maker: string;
  content: unknown;
}

/** Talks to a Dissent server. Whatever is not a clear yes is thrown, so code that ignores a result fails closed. */
export class Dissent {
  readonly #url: string;
  readonly #key: string;
  readonly #timeoutMs: number;

  constructor({ url, key = process.env.DISSENT_KEY, timeoutMs = 60_000 }: ClientOptions = {}) {
    if (!key?.trim()) throw new DissentError("Give a key, or set DISSENT_KEY. `dissent keys create` makes one.");
    this.#url = (url || process.env.DISSENT_URL || "http://127.0.0.1:4747").replace(/\/+$/, "");
    this.#key = key.trim();
    this.#timeoutMs = timeoutMs;
  }

  /** Gives the event's id. To retry safely, pass your own `id` and `at`. */
  async logVerdict({ id = randomUUID(), at = new Date(), ...verdict }: LoggedVerdict): Promise<string> {
    type Receipt = { accepted: number; duplicate: number; problems?: { message: string }[] };
    const receipt = await this.#request<Receipt>("events", [{ ...verdict, type: "verdict", id, at }]);
    if (receipt.accepted || receipt.duplicate) return id;
    throw new DissentError(receipt.problems?.[0]?.message ?? "The verdict was not stored.");
  }

  /** A canary to queue with the real proposals, or null if none is due. It must never be sent or run. */
  async nextCanary({ maker, checker }: { maker: string; checker: string }): Promise<Canary | null> {
    const { canary } = await this.#request<{ canary?: Canary | null }>("canaries/next", { maker, checker });
    if (canary === undefined) throw new DissentError("The answer says nothing of a canary.");
    return canary;
  }

  /** Says that a canary was dropped where a real proposal would have gone out. Takes its id, or what `nextCanary` gave. */
  async canaryDropped(canary: string | Canary): Promise<void> {
    await this.#request("canaries/dropped", { proposal: typeof canary === "string" ? canary : canary.proposal });
  }

  propose(message: Message): Promise<DraftReceipt> {
    return this.#request("drafts", message);
  }

  /** Takes an id, or what `propose` gave. */
  draft(draft: string | DraftReceipt): Promise<DraftState> {
    return this.#request(draftRoute(draft));
  }

  /** This key's waiting drafts and its latest closed ones, oldest first. */
  async drafts(): Promise<OwnDraft[]> {
    const { drafts } = await this.#request<{ drafts?: OwnDraft[] }>("drafts");
    if (!drafts) throw new DissentError("The answer holds no drafts.");
    return drafts;
  }

  /** Returns only if the draft is withdrawn. If it had a token, that is now dead. */
  async withdraw(draft: string | DraftReceipt): Promise<DraftState> {
    const state = await this.#request<DraftState>(`${draftRoute(draft)}/withdraw`, {});
    if (state.status !== "withdrawn") throw new DissentError("The answer is not that of a withdrawal.");
    return state;
  }

  /** Sends an approved draft as the owner approved it, with any edit of theirs. Returns only if it was sent. */
  async sendDraft(draft: string | DraftReceipt): Promise<GateAnswer> {
    const { sent } = await this.#request<{ sent?: GateAnswer }>(`${draftRoute(draft)}/send`, {});
    if (sent?.decision === "refuse") throw new Refused(sent);
    return delivered(allowed(sent));
  }

  /** The name and role of an agent's or an owner's key. */
  whoami(): Promise<{ name: string; role: string }> {
    return this.#request("keys/self");
  }

  /**
   * Asks until the owner has decided or the time is up, riding out a server's restart. Only an `approved` state has a
   * token.
   */
  async wait(draft: string | DraftReceipt, { timeoutMs = 3_600_000, everyMs = 2000 } = {}): Promise<DraftState> {
    const deadline = performance.now() + timeoutMs;
    for (;;) {
      const isLast = performance.now() >= deadline;
      try {
        const state = await this.draft(draft);
        if (isLast || !["pending", "sending"].includes(state.status)) return state;
      } catch (error) {
        if (isLast || !(error instanceof Unreachable)) throw error;
      }
      await sleep(Math.max(0, Math.min(everyMs, deadline - performance.now())));
    }
  }

  /** Returns only if the message was sent. A message to the owner needs no token. */
  async send(message: Message, token?: string): Promise<GateAnswer> {
    if ("dry_run" in message && message.dry_run) {
      throw new DissentError("`dry_run` is not a field of a message. Call dryRun(message, token) instead.");
    }
    return delivered(allowed(await this.#request("send", { ...toSend(message), token })));
  }

  /** Returns only if you may now send this message, once, by your own transport. */
  async redeem(message: Message, token?: string): Promise<GateAnswer> {
    return allowed(await this.#request("redeem", { ...toSend(message), token }));
  }

  /** What `send` would get. Nothing leaves and no token is spent. */
  async dryRun(message: Message, token?: string): Promise<NonNullable<GateAnswer["would"]>> {
    const { would } = allowed(await this.#request("send", { ...toSend(message), token, dry_run: true }));
    if (!would) throw new DissentError("The answer is not that of a dry run.");
    return would;
  }

  async #request<Answer>(route: string, body?: object): Promise<Answer> {
    const { status, text } = await this.#exchange(route, body && JSON.stringify(body));
    const answer = parseObject(text);
    if (answer?.decision === "refuse") throw new Refused(answer as GateAnswer);
    if (answer && status >= 200 && status < 300) return answer as Answer;
    if (typeof answer?.error === "string") throw new DissentError(answer.error, status);
    // A proxy answers like this while the server behind it is down.
    if (status >= 502) throw new Unreachable(`${this.#url} answered ${status}.`, status);
    throw new DissentError(`${this.#url} answered ${status}, and not as Dissent does.`, status);
  }

  async #exchange(route: string, body?: string): Promise<{ status: number; text: string }> {
    try {
      const response = await fetch(`${this.#url}/api/v1/${route}`, {
        method: body ? "POST" : "GET",
        headers: { authorization: `Bearer ${this.#key}`, "content-type": "application/json" },
        body,
        redirect: "manual",
        signal: AbortSignal.timeout(this.#timeoutMs),
      });
      return { status: response.status, text: await response.text() };
    } catch (error) {
      throw new Unreachable(`Dissent did not answer at ${this.#url}: ${messageOf((error as Error).cause ?? error)}`);
    }
  }
}

function draftRoute(draft: string | DraftReceipt): string {
  return `drafts/${encodeURIComponent(typeof draft === "string" ? draft : draft.id)}`;
}

function toSend(message: Message): object {
  return { ...message, note: undefined, proposal: undefined };
}

function delivered(answer: GateAnswer): GateAnswer {
  if (answer.outcome !== "sent") throw new NotDelivered(answer);
  return answer;
}

function allowed(answer: GateAnswer | undefined): GateAnswer {
  if (answer?.decision !== "allow") throw new DissentError("The answer holds no decision.");
  return answer;
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
