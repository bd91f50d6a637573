import { auditProjection } from "@/lib/audit/projection";
import type { Projection } from "./projection";

export const PROJECTIONS: readonly Projection[] = [auditProjection];
