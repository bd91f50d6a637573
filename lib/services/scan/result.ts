interface ScanFinding {
  file: string;
  line: number;
  primitive: string;
}

export interface ScanResult {
  /** How many runnable files were read. */
  files: number;
  /** Sends outside the allowed files. */
  findings: ScanFinding[];
  /** Sends inside them, each with the reason given for its glob. */
  allowed: (ScanFinding & { reason: string })[];
  skipped: { file: string; reason: string }[];
  /** The skipped files that may hold code and are not allowed. A scan with any is not clean. */
  unread: string[];
}
