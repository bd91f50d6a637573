import type { Axis, AxisReading, Declared } from "@/lib/model/config/axes";

type Readings<Key extends keyof Declared> = Record<NonNullable<Declared[Key]> | "undeclared", AxisReading>;

/** The five axes that a pair's settings declare. */
export function readDeclared(declared: Declared): Record<Exclude<Axis, "model">, AxisReading> {
  return {
    context: CONTEXT[declared.sees ?? "undeclared"],
    evidence: EVIDENCE[declared.checks ?? "undeclared"],
    control: CONTROL[declared.configured_by ?? "undeclared"],
    incentive: readIncentive(declared),
    authority: AUTHORITY[declared.rejection ?? "undeclared"],
  };
}

/** Either half can sink this axis alone, but it takes both to pass it. */
function readIncentive({ goal, on_error }: Declared): AxisReading {
  if (on_error === "approve") return goal === "ship" ? SHIPS_AND_FAILS_OPEN : FAILS_OPEN;
  if (goal !== undefined && goal !== "ship" && on_error === undefined) return ON_ERROR_UNDECLARED;
  return INCENTIVE[goal ?? "undeclared"];
}

const CONTEXT: Readings<"sees"> = {
  conversation: {
    level: 0,
    reason: "The checker sees the maker's whole conversation.",
    remedy: "Run the checker in a fresh context that holds only the proposal.",
  },
  rationale: {
    level: 1,
    reason: "The checker sees the maker's reasoning along with the proposal.",
    remedy: "Leave the maker's reasoning out of what the checker is given.",
  },
  proposal: { level: 2, reason: "The checker sees only the proposal.", remedy: null },
  undeclared: {
    level: null,
    reason: "The config does not say what the checker sees.",
    remedy: 'Set "sees" on this pair to proposal, rationale or conversation.',
  },
};

const EVIDENCE: Readings<"checks"> = {
  summary: {
    level: 0,
    reason: "The checker reads only the maker's summary of the work.",
    remedy: "Give the checker the work itself.",
  },
  artifact: {
    level: 1,
    reason: "The checker reads the work itself, but not the sources behind it.",
    remedy: "Let the checker open the sources or run the tests for itself.",
  },
  sources: { level: 2, reason: "The checker tests the work against its sources.", remedy: null },
  undeclared: {
    level: null,
    reason: "The config does not say what the checker examines.",
    remedy: 'Set "checks" on this pair to sources, artifact or summary.',
  },
};

const CONTROL: Readings<"configured_by"> = {
  maker: {
    level: 0,
    reason: "The maker sets the checker's instructions.",
    remedy: "Move the checker's instructions and settings to where the maker cannot change them.",
  },
  shared: {
    level: 1,
    reason: "The maker has a say in the checker's instructions.",
    remedy: "Let only the owner change the checker's instructions and settings.",
  },
  owner: { level: 2, reason: "Only the owner sets the checker's instructions.", remedy: null },
  undeclared: {
    level: null,
    reason: "The config does not say who sets the checker's instructions.",
    remedy: 'Set "configured_by" on this pair to owner, shared or maker.',
  },
};

const INCENTIVE: Readings<"goal"> = {
  ship: {
    level: 0,
    reason: "The checker's goal is to get the work shipped.",
    remedy: "Give the checker the goal of finding faults.",
  },
  neutral: {
    level: 1,
    reason: "A failed check blocks the work, but the checker is not asked to look for faults.",
    remedy: "Give the checker the goal of finding faults.",
  },
  find_faults: {
    level: 2,
    reason: "The checker is asked to find faults, and a failed check blocks the work.",
    remedy: null,
  },
  undeclared: {
    level: null,
    reason: "The config does not say what the checker's goal is.",
    remedy: 'Set "goal" on this pair to find_faults, neutral or ship, and "on_error" to block or approve.',
  },
};

const FAILS_OPEN: AxisReading = {
  level: 0,
  reason: "The work is approved when the checker crashes or times out.",
  remedy: "Block the work when the checker gives no answer.",
};

const SHIPS_AND_FAILS_OPEN: AxisReading = {
  level: 0,
  reason: "The checker's goal is to get the work shipped, and a crash or time-out counts as approval.",
  remedy: "Give the checker the goal of finding faults, and block the work when it gives no answer.",
};

const ON_ERROR_UNDECLARED: AxisReading = {
  level: null,
  reason: "The config does not say what happens when the checker crashes or times out.",
  remedy: 'Set "on_error" on this pair to block or approve.',
};

const AUTHORITY: Readings<"rejection"> = {
  advisory: {
    level: 0,
    reason: "A rejection is only advice: the maker can go ahead anyway.",
    remedy: "Make a rejection stop the work.",
  },
  overridable: {
    level: 1,
    reason: "A rejection stops the work, but can be overridden.",
    remedy: "Make a rejection final, so that only changed work can pass.",
  },
  final: { level: 2, reason: "A rejection is final.", remedy: null },
  undeclared: {
    level: null,
    reason: "The config does not say what a rejection does.",
    remedy: 'Set "rejection" on this pair to final, overridable or advisory.',
  },
};
