export const AXES = ["model", "context", "evidence", "control", "incentive", "authority"] as const;
export type Axis = (typeof AXES)[number];

export const AXIS_QUESTIONS: Record<Axis, string> = {
  model: "Does it use a different model from the maker?",
  context: "Is it kept from the maker's reasoning?",
  evidence: "Does it examine the work and its sources?",
  control: "Are its instructions out of the maker's hands?",
  incentive: "Is it set up to find faults?",
  authority: "Does its rejection stop the work?",
};

export const SEES = ["conversation", "rationale", "proposal"] as const;
export const CHECKS = ["summary", "artifact", "sources"] as const;
export const CONFIGURED_BY = ["maker", "shared", "owner"] as const;
export const GOALS = ["ship", "neutral", "find_faults"] as const;
export const ON_ERROR = ["approve", "block"] as const;
export const REJECTION = ["advisory", "overridable", "final"] as const;
export const PARTY_KINDS = ["model", "human", "program"] as const;

/** Shared, partial, separate, or unknown. Unknown is never a pass. */
export type Level = 0 | 1 | 2 | null;

/** What a level rests on: what the logs showed, the config's word, or a guess from the parties' names. */
export const BASES = ["seen", "declared", "names"] as const;

export interface NamedParty {
  name: string;
  kind?: (typeof PARTY_KINDS)[number];
  model?: string;
  family?: string;
}

/** How the config says that a pair is set up. */
export interface Declared {
  sees?: (typeof SEES)[number];
  checks?: (typeof CHECKS)[number];
  configured_by?: (typeof CONFIGURED_BY)[number];
  goal?: (typeof GOALS)[number];
  on_error?: (typeof ON_ERROR)[number];
  rejection?: (typeof REJECTION)[number];
}

/** An axis before the logs' findings lower it. */
export interface AxisReading {
  level: Level;
  reason: string;
  remedy: string | null;
  /** What decided the level, where the config did not. */
  inferredFrom?: "logs" | "names";
  /** The logs name a model, and give this level too. */
  isSeen?: boolean;
}
