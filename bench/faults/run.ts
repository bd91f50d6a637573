import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "@/lib/stats/random";
import { alertFaults, faultsAfterKills, outstanding } from "./inspect";
import { type Ending, type KillPoint, startVictim } from "./victim";
import { COMMANDS, keepBusy } from "./work";
import { World } from "./world";

/** A store is replaced after this many kills, so that a pass, a rewrite and a verification stay quick. */
const KILLS_PER_STORE = 200;
/** Enough for the server to start, load the followed log, deliver an alert and answer several posts and sends. */
const SERVER_STATEMENTS = 600;
const CATCH_UP_MS = 180_000;

export interface FaultOptions {
  /** The built CLI. */
  cli: string;
  kills: number;
  seed: string;
  onProgress?(kills: number): void;
}

/**
 * Kills the built server and commands at seeded points until `kills` have died. In each round a server and two runs of
 * each command work on the store at once, and each is killed at a point of its own.
 */
export async function runFaults({ cli, kills, seed, onProgress }: FaultOptions) {
  const random = seededRandom(seed);
  const tally: Record<string, number> = {};
  const faults = new Set<string>();
  const count = (name: string, more = 1) => Object.assign(tally, { [name]: (tally[name] ?? 0) + more });
  const killed = () => tally.Kills ?? 0;
  /** How many statements each command ran when it was last left to finish. */
  const lengths = new Map<string, number>();
  const pointWithin = (statements: number): KillPoint => ({
    statement: 1 + Math.floor(random() * statements),
    by: random() < 0.5 ? "self" : "parent",
  });

  function note(name: string, { killed, code, output, statements }: Ending): void {
    if (killed) for (const total of ["Kills", `Kills of ${name}`]) count(total);
    else if (code !== 0 && code !== 1) faults.add(`${name} exited with ${code}: ${output}`);
    else if (statements) lengths.set(name, statements);
  }

  async function runServer(world: World): Promise<void> {
    const server = startVictim({ cli, dir: world.dir }, ["serve", "--port", "0"], pointWithin(SERVER_STATEMENTS));
    const started = await server.firstLine;
    if (started) {
      await keepBusy(world, JSON.parse(started).url).catch((error) => {
        faults.add(String(error));
        server.stop();
      });
    }
    note("serve", await server.ended);
  }

  async function runCommand(world: World, name: string): Promise<void> {
    const length = lengths.get(name);
    const point = pointWithin(length ?? 0);
    const command = COMMANDS[name]?.(world);
    if (!command) return;
    const ending = await startVictim({ cli, dir: world.dir }, command.args, length ? point : undefined).ended;
    command.after?.(ending.code === 0);
    note(name, ending);
  }

  /** Lets a server run undisturbed until it has caught up, and then verifies the store. */
  async function finish(world: World): Promise<string[]> {
    const server = startVictim({ cli, dir: world.dir }, ["serve", "--port", "0"]);
    await server.firstLine;
    const deadline = performance.now() + CATCH_UP_MS;
    while (outstanding(world).length > 0 && performance.now() < deadline) await sleep(500);
    server.stop();
    await server.ended;
    const verified = await startVictim({ cli, dir: world.dir }, ["verify"]).ended;
    const { faults, alerts, resent } = alertFaults(world);
    count("Stores verified", Number(verified.code === 0));
    count("Events acknowledged", world.acknowledged.length);
    count("Rows followed", world.followed.length);
    count("Messages that arrived", world.arrived.filter(({ path }) => path === "/message").length);
    count("Erasures begun", world.erasing.length);
    count("Alerts", alerts);
    count("Alerts sent again under the same id", resent);
    const unverified = verified.code === 0 ? [] : [`verify failed: ${verified.output}`];
    return [...outstanding(world), ...faultsAfterKills(world), ...faults, ...unverified];
  }

  while (killed() < kills && faults.size === 0) {
    const world = new World();
    try {
      await world.open();
      const target = Math.min(kills, killed() + KILLS_PER_STORE);
      while (killed() < target && faults.size === 0) {
        world.appendFailingChecker();
        const commands = Object.keys(COMMANDS).map((name) =>
          runCommand(world, name).then(() => runCommand(world, name)),
        );
        await Promise.all([runServer(world), ...commands]);
        for (const fault of faultsAfterKills(world)) faults.add(fault);
      }
      for (const fault of await finish(world)) faults.add(fault);
    } finally {
      world.close();
    }
    onProgress?.(killed());
  }
  return { tally, faults: [...faults] };
}
