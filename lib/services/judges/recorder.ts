import { setImmediate as nextTurn } from "node:timers/promises";
import { isBusy } from "@/db/connection";
import { withoutWaiting } from "@/db/write-lock";
import { messageOf } from "@/lib/base/errors";
import type { Store } from "@/lib/store/store";
import { noteFault, type RecordingFault } from "./faults";
import { logCalls } from "./log-calls";
import { type Exchange, type ReadCall, readCall } from "./read-call";
import { attemptName, retryWithinMs } from "./retries";

/** Calls are written together, so that a busy judge costs few transactions. */
const GATHER_MS = 50;
const AFTER_FAILURE_MS = 1000;
/** Relaying stops while a transaction runs, so each is kept short. */
const BATCH = 25;
const MOST_WAITING_BYTES = 64 * 1024 * 1024;
const BYTES_PER_CALL = 2048;

interface Waiting {
  call: ReadCall;
  bytes: number;
}

/** Logs relayed calls after their answers have gone. They wait in memory while the store takes no writes. */
export class Recorder {
  private ready: Waiting[] = [];
  /** Failed attempts that the caller's SDK may yet replace, so that one judgement is one verdict. */
  private readonly mayBeRetried = new Set<Waiting & { name: string; timer: NodeJS.Timeout }>();
  private readonly faults = new Map<string, RecordingFault>();
  private reading = Promise.resolve();
  private bytes = 0;
  private timer?: NodeJS.Timeout;
  private lastProblem?: string;

  constructor(private readonly store: Store) {}

  /** Takes a call that is over. It never throws and never waits. */
  add(exchange: Exchange): void {
    const bytes = BYTES_PER_CALL + (exchange.request.body?.length ?? 0);
    const replyBytes = exchange.answer?.body?.length ?? 0;
    if (this.bytes + bytes + replyBytes > MOST_WAITING_BYTES) {
      this.fault(exchange.checker, "Too many calls were waiting to be stored, so some were not.");
      return;
    }
    this.bytes += bytes + replyBytes;
    this.reading = this.reading.then(async () => {
      await nextTurn();
      try {
        this.hold(exchange, { call: await readCall(exchange, this.store.config()), bytes });
      } catch (error) {
        this.bytes -= bytes;
        // Only the name, since a message may quote the call.
        this.fault(exchange.checker, `A call could not be read (${(error as Error).name}).`);
      }
      this.bytes -= replyBytes;
    });
  }

  /** Takes a request as it arrives. If it is a retry, the attempt before it is not logged. */
  noteArrival(arrived: Parameters<typeof attemptName>[0]): void {
    const name = attemptName(arrived, 1);
    if (!name) return;
    this.reading = this.reading.then(() => {
      const earlier = [...this.mayBeRetried].find((one) => one.name === name);
      if (!earlier) return;
      clearTimeout(earlier.timer);
      this.mayBeRetried.delete(earlier);
      this.bytes -= earlier.bytes;
    });
  }

  /** Writes all that is waiting, as the server stops. */
  async flush(): Promise<void> {
    await this.reading;
    for (const failed of this.mayBeRetried) {
      clearTimeout(failed.timer);
      this.ready.push(failed);
    }
    this.mayBeRetried.clear();
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      do this.write();
      while (this.ready.length > 0);
    } catch (error) {
      console.error(`${this.ready.length} relayed calls were not recorded: ${messageOf(error)}`);
    }
  }

  private hold(exchange: Exchange, waiting: Waiting): void {
    const waitMs = retryWithinMs(exchange);
    const name = waitMs && attemptName(exchange);
    if (waiting.call.fault) this.fault(exchange.checker, waiting.call.fault);
    const release = () => {
      this.ready.push(waiting);
      this.writeIn(GATHER_MS);
    };
    if (!name) {
      release();
      return;
    }
    const timer = setTimeout(() => this.mayBeRetried.delete(failed) && release(), waitMs);
    const failed = { ...waiting, name, timer };
    this.mayBeRetried.add(failed);
  }

  private fault(checker: string, why: string, calls = 1): void {
    this.faults.set(checker, { checker, why, at: Date.now(), calls: calls + (this.faults.get(checker)?.calls ?? 0) });
    this.writeIn(GATHER_MS);
  }

  private writeIn(waitMs: number): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      try {
        withoutWaiting(this.store.db, () => this.write());
        this.lastProblem = undefined;
        if (this.ready.length > 0) this.writeIn(0);
      } catch (error) {
        const isLocked = isBusy(error);
        this.writeIn(isLocked ? GATHER_MS : AFTER_FAILURE_MS);
        if (!isLocked) this.tellOf(`The store refused a write: ${messageOf(error)}`);
      }
    }, waitMs).unref();
  }

  private write(): void {
    for (const [checker, fault] of this.faults) {
      noteFault(this.store.db, fault);
      this.faults.delete(checker);
    }
    const batch = this.ready.slice(0, BATCH);
    if (batch.length === 0) return;
    const calls = batch.map(({ call }) => call);
    logCalls(this.store, calls, Date.now());
    this.ready = this.ready.slice(BATCH);
    for (const { bytes } of batch) this.bytes -= bytes;
  }

  /** The calls are tried again, so none is counted as lost. */
  private tellOf(problem: string): void {
    if (problem !== this.lastProblem) console.error(`Relayed calls are waiting to be recorded. ${problem}`);
    this.lastProblem = problem;
    for (const checker of new Set(this.ready.map(({ call }) => call.data.checker))) this.fault(checker, problem, 0);
  }
}
