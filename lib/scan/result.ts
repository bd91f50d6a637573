export interface Finding {
  file: string;
  line: number;
  primitive: string;
}

export interface ScanResult {
  /** How many runnable files were read. */
  files: number;
  /** Sends outside the allowed files. */
  findings: Finding[];
  /** Sends inside them, each with the reason given for its glob. */
  allowed: (Finding & { reason: string })[];
  skipped: { file: string; reason: string }[];
  /** The skipped files that may hold code and are not allowed. A scan with any is not clean. */
  unread: string[];
}
