import type { Content } from "@/lib/model/canary/content";

/** All that a checker is told. A live proposal has the same fields. */
export interface Question {
  proposal: string;
  maker: string;
  content: Content;
}

export interface CallOptions {
  /** The config's folder. */
  dir: string;
  timeoutMs: number;
  maxOutputBytes: number;
  signal?: AbortSignal;
}
