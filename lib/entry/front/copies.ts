import type { Readable } from "node:stream";
import { MAX_COPY_BYTES } from "@/lib/services/judges/read-call";

const MOST_BYTES_IN_ALL = 128 * 1024 * 1024;
const FIRST_BYTES = 4096;

/** Copies of the bodies that are passing through, with a bound on each and on all together. */
export class Copies {
  private bytes = 0;

  /** Starts to copy a stream that is being piped. `read` gives what has passed, or undefined where that was too much. */
  of(stream: Readable): { read(): Buffer | undefined; release(): void } {
    // One growing buffer, since a stream's many small chunks would each cost more than they hold.
    let copy: Buffer | undefined = Buffer.alloc(0);
    let size = 0;
    const release = () => {
      stream.off("data", add);
      this.bytes -= copy?.length ?? 0;
      copy = undefined;
    };
    const add = (chunk: Buffer) => {
      const needed = size + chunk.length;
      if (copy && needed > copy.length) {
        const room = Math.min(MAX_COPY_BYTES, Math.max(FIRST_BYTES, needed, 2 * copy.length));
        if (needed > room || this.bytes + room - copy.length > MOST_BYTES_IN_ALL) return release();
        this.bytes += room - copy.length;
        copy = Buffer.concat([copy], room);
      }
      copy?.set(chunk, size);
      size = needed;
    };
    stream.on("data", add);
    return { read: () => copy?.subarray(0, size), release };
  }
}
