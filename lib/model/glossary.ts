export interface GlossaryEntry {
  name: string;
  /** What the field more often calls it. */
  usual?: string;
  meaning: string;
}

/** The words that the pages and the manual use, in the order in which they build on each other. */
export const GLOSSARY = {
  maker: {
    name: "Maker",
    usual: "agent, generator",
    meaning: "Whatever produces the work. Each piece of its work is a proposal.",
  },
  checker: {
    name: "Checker",
    usual: "judge, guardrail, reviewer",
    meaning: "The model, program or person that approves or rejects each proposal. Its answer is a verdict.",
  },
  pair: { name: "Pair", meaning: "One maker and one checker of its work." },
  disagreement: {
    name: "Disagreement",
    usual: "rejection rate",
    meaning: "The share of proposals that the checker rejects or sends back for changes.",
  },
  catch_rate: {
    name: "Catch rate",
    usual: "recall",
    meaning: "The share of faulty work that the checker rejects.",
  },
  false_rejections: {
    name: "False rejections",
    usual: "false positive rate",
    meaning: "The share of good work that the checker rejects.",
  },
  claims: {
    name: "Claims",
    meaning: "The two rates that you believe: how often the maker errs, and the checker's catch rate.",
  },
  floor: {
    name: "Floor",
    usual: "least expected rejection rate",
    meaning:
      "The least that a working checker must reject: the claimed error rate × the claimed catch rate. For 5% and 80% it is 4%.",
  },
  canary: {
    name: "Canary",
    usual: "seeded fault, test case",
    meaning: "Work that Dissent knows to be bad or good, and gives to the checker unannounced to test it.",
  },
  label: {
    name: "Label",
    usual: "ground truth",
    meaning: "Your own ruling on whether a real proposal was good or bad. A spot check asks you for a few.",
  },
  independence: {
    name: "Independence",
    meaning:
      "How separate a checker is from its maker, on six axes: model, context, evidence, control, incentive and authority.",
  },
  panel: { name: "Panel", usual: "ensemble, jury", meaning: "Several checkers that judge the same proposals." },
  gate: {
    name: "Gate",
    meaning: "The one door through which an agent's messages leave. It refuses whatever was not approved.",
  },
} as const satisfies Record<string, GlossaryEntry>;

export type GlossaryTerm = keyof typeof GLOSSARY;
