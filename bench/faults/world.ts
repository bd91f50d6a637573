import { once } from "node:events";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { DAY_MS } from "@/lib/base/days";
import { createKey } from "@/lib/services/access/keys";
import { openStore } from "@/lib/store/store";

export type Row = ReturnType<World["newRows"]>[number];

/** One store under test, with all that was asked of it, all that it acknowledged, and all that it sent out. */
export class World {
  readonly root = mkdtempSync(path.join(tmpdir(), "dissent-faults-"));
  readonly dir = path.join(this.root, "data");
  readonly keys = { writer: "", agent: "", owner: "" };

  /** The proposals of rows that a request or a command said were stored. They are never offered again. */
  readonly acknowledged: string[] = [];
  /** Batches that got no answer. They are offered again, as a client would. */
  readonly unanswered = { posts: [] as Row[][], files: [] as Row[][] };
  readonly followed: string[] = [];
  /** Approved messages whose send got no answer. They too are tried again, with the same token. */
  readonly unsent: object[] = [];
  readonly drafts: string[] = [];
  readonly saidSent: string[] = [];
  readonly erasing: string[] = [];
  readonly saidErased: string[] = [];
  /** Each with how many rows had been acknowledged when it began. */
  readonly backups: { file: string; acknowledged: number; saidDone: boolean }[] = [];
  readonly failing: string[] = [];
  readonly arrived: { path: string; id?: string; body: string }[] = [];

  private made = 0;
  private readonly yesterday = new Date(Date.now() - DAY_MS).toISOString();
  private readonly receiver = createServer((request, response) => {
    text(request).then(
      (body) => {
        this.arrived.push({ path: request.url ?? "", id: request.headers["webhook-id"]?.toString(), body });
        response.end();
      },
      () => response.destroy(),
    );
  });

  async open(): Promise<void> {
    await once(this.receiver.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${(this.receiver.address() as AddressInfo).port}`;
    const store = openStore({ data: this.dir });
    const config = {
      defaults: { claims: { error_rate: 0.5, catch_rate: 0.9 } },
      sources: { log: { follow: [path.join(this.root, "followed.jsonl")] } },
      gate: { token_ttl: "1h", transports: { post: { webhook: `${url}/message` } } },
      alerts: { channels: [{ webhook: `${url}/alert`, only: "alert" }] },
    };
    writeFileSync(store.configFile, JSON.stringify(config));
    for (const role of ["writer", "agent", "owner"] as const) {
      this.keys[role] = createKey(store.db, { role, name: `the-${role}` }, Date.now()).key;
    }
    store.close();
  }

  close(): void {
    this.receiver.close().closeAllConnections();
    rmSync(this.root, { recursive: true, force: true });
  }

  newName(prefix: string): string {
    return `${prefix}-${++this.made}-`;
  }

  newRows(count: number, party: string) {
    return Array.from({ length: count }, () => {
      const proposal = this.newName("p");
      return {
        at: this.yesterday,
        maker: `${party}m`,
        checker: party,
        verdict: "reject",
        proposal,
        reason: secretOf(proposal),
      };
    });
  }

  /** Adds to the followed log a checker that rejects everything, so that there is an alert to open and deliver. */
  appendFailingChecker(): void {
    const checker = this.newName("harsh");
    const rows = this.newRows(60, checker);
    appendFileSync(path.join(this.root, "followed.jsonl"), jsonLines(rows));
    this.followed.push(...rows.map(({ proposal }) => proposal));
    this.failing.push(checker);
  }
}

/** Text that occurs nowhere but in this proposal's reason. */
export function secretOf(proposal: string): string {
  return `private words on ${proposal}`;
}

export function jsonLines(rows: Row[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}
