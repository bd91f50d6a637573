import type { Axis, Declared } from "@/lib/model/config/axes";

export type Question = {
  [Key in keyof Declared]-?: { key: Key; text: string; answers: Record<NonNullable<Declared[Key]>, string> };
}[keyof Declared];

/** Plain questions for the axes that a pair declares. Each list of answers runs from most to least independent. */
export const QUESTIONS: Record<Exclude<Axis, "model">, Question[]> = {
  context: [
    {
      key: "sees",
      text: "What is the checker shown?",
      answers: {
        proposal: "Only the proposal",
        rationale: "The proposal and the maker's reasoning",
        conversation: "The maker's whole conversation",
      },
    },
  ],
  evidence: [
    {
      key: "checks",
      text: "What does it examine?",
      answers: {
        sources: "The work and its sources: it opens documents or runs tests",
        artifact: "The work itself",
        summary: "The maker's summary of the work",
      },
    },
  ],
  control: [
    {
      key: "configured_by",
      text: "Who can change its instructions?",
      answers: { owner: "Only the owner", shared: "The owner and the maker", maker: "The maker" },
    },
  ],
  incentive: [
    {
      key: "goal",
      text: "What is it asked to do?",
      answers: { find_faults: "Find faults", neutral: "Give a neutral opinion", ship: "Get the work shipped" },
    },
    {
      key: "on_error",
      text: "And if it crashes or times out?",
      answers: { block: "The work is blocked", approve: "The work goes ahead" },
    },
  ],
  authority: [
    {
      key: "rejection",
      text: "What happens when it says no?",
      answers: {
        final: "The work stops",
        overridable: "The work stops, unless someone overrides it",
        advisory: "It is advice: the maker can go ahead",
      },
    },
  ],
};
