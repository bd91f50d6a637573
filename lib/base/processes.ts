import { hostname } from "node:os";

/** A name for a temporary file that says which process it belongs to, so that a crash leaves it there only briefly. */
export function ownedName(id: string): string {
  return `${id}@${encodeURIComponent(hostname())}@${process.pid}`;
}

/** Whether such a name is of a process on this machine that has ended. */
export function isOrphan(name: string): boolean {
  const [, host, pid] = name.split("@");
  return host === encodeURIComponent(hostname()) && !isRunning(Number(pid));
}

export function isRunning(pid: number): boolean {
  try {
    // Signal 0 sends nothing: it asks whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
