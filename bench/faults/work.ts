import { writeFileSync } from "node:fs";
import path from "node:path";
import { jsonLines, type World } from "./world";

/** A command's arguments, and what to note once it has ended. `done` is false where it was killed. */
type Command = (world: World) => { args: string[]; after?(done: boolean): void } | undefined;

export const COMMANDS: Record<string, Command> = {
  ingest(world) {
    const rows = world.unanswered.files.pop() ?? world.newRows(30, "loaded");
    const file = path.join(world.root, `${world.newName("file")}.jsonl`);
    writeFileSync(file, jsonLines(rows));
    return {
      args: ["ingest", file],
      after(done) {
        if (done) world.acknowledged.push(...rows.map(({ proposal }) => proposal));
        else world.unanswered.files.push(rows);
      },
    };
  },
  check: () => ({ args: ["check"] }),
  erase(world) {
    const proposal = world.acknowledged[world.erasing.length];
    if (!proposal) return undefined;
    world.erasing.push(proposal);
    return { args: ["erase", "--proposal", proposal], after: (done) => done && world.saidErased.push(proposal) };
  },
  backup(world) {
    const file = path.join(world.root, `${world.newName("backup")}.db`);
    const backup = { file, acknowledged: world.acknowledged.length, saidDone: false };
    world.backups.push(backup);
    return { args: ["backup", file], after: (done) => Object.assign(backup, { saidDone: done }) };
  },
};

/** Posts events, and proposes, approves and sends messages, until the server stops answering. */
export async function keepBusy(world: World, url: string): Promise<void> {
  async function call(role: keyof World["keys"], route: string, body?: unknown) {
    const response = await fetch(`${url}/api/v1/${route}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { authorization: `Bearer ${world.keys[role]}` },
      body: JSON.stringify(body),
    });
    const answer = (await response.json()) as Record<string, string>;
    // A token that was spent before the last kill is rightly refused.
    if (response.ok || answer.reason === "token_used") return answer;
    throw new Error(`${route} answered ${response.status}: ${JSON.stringify(answer)}`);
  }

  async function post() {
    const rows = world.unanswered.posts[0] ?? world.newRows(5, "posted");
    world.unanswered.posts[0] = rows;
    await call("writer", "events", rows);
    world.unanswered.posts.shift();
    world.acknowledged.push(...rows.map(({ proposal }) => proposal));
  }

  async function send() {
    if (world.unsent.length === 0) {
      const message = { action_class: "post", recipients: ["board"], body: world.newName("message") };
      const { id = "", content_hash } = await call("agent", "drafts", message);
      world.drafts.push(id);
      await call("owner", `drafts/${id}/approve`, { content_hash });
      world.unsent.push({ ...message, token: (await call("agent", `drafts/${id}`)).token });
    }
    const { outcome, message_id = "" } = await call("agent", "send", world.unsent[0]);
    world.unsent.shift();
    if (outcome === "sent") world.saidSent.push(message_id);
  }

  await Promise.all([untilCutOff(post, 25), untilCutOff(send, 0)]);
}

async function untilCutOff(step: () => Promise<void>, pauseMs: number): Promise<void> {
  try {
    for (;;) {
      await step();
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  } catch (error) {
    // This is how fetch reports a connection that was refused or cut.
    if (!(error instanceof TypeError)) throw error;
  }
}
