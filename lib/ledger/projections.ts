import { auditProjection } from "@/lib/audit/projection";
import { canaryProjection } from "@/lib/canary/projection";
import { draftsProjection } from "@/lib/gate/projection";
import { disputesProjection } from "@/lib/independence/disputes";
import { panelsProjection } from "@/lib/panels/projection";
import type { Projection } from "./projection";

export const PROJECTIONS: readonly Projection[] = [
  auditProjection,
  disputesProjection,
  panelsProjection,
  canaryProjection,
  draftsProjection,
];
