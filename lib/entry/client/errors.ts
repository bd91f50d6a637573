import type { GateAnswer } from "@/lib/services/gate/api";

/** Anything that went wrong. It never means that a message may be sent. */
export class DissentError extends Error {
  override readonly name: string = "DissentError";

  constructor(
    message: string,
    /** The HTTP status, where the server answered. */
    readonly status?: number,
  ) {
    super(message);
  }
}

/** No answer came. After `send`, the message may have left: its draft's status says. */
export class Unreachable extends DissentError {
  override readonly name = "Unreachable";
}

/** The gate said no, and nothing left. */
export class Refused extends DissentError {
  override readonly name = "Refused";
  readonly reason: GateAnswer["reason"];

  constructor({ reason, message }: GateAnswer) {
    super(`${reason}: ${message}`, 403);
    this.reason = reason;
  }
}

/** The gate said yes and spent the token, but the transport did not confirm. */
export class NotDelivered extends DissentError {
  override readonly name = "NotDelivered";
  /** `failed`: nothing left. `unknown`: it may have. `partly_sent`: it reached all but `refused`. */
  readonly outcome: "failed" | "unknown" | "partly_sent";
  readonly refused: string[];

  constructor({ outcome, message, refused = [] }: GateAnswer) {
    super(message ?? "The transport did not confirm the message.", 200);
    this.outcome = outcome === "failed" || outcome === "partly_sent" ? outcome : "unknown";
    this.refused = refused;
  }
}
