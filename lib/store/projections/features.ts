import { canaryProjection } from "./canaries";
import { disputesProjection } from "./disputes";
import { draftsProjection } from "./drafts";
import { auditProjection } from "./gate-audit";
import { panelsProjection } from "./panels";
import type { Projection } from "./projection";

export const PROJECTIONS: readonly Projection[] = [
  auditProjection,
  disputesProjection,
  panelsProjection,
  canaryProjection,
  draftsProjection,
];
