import { expect, it } from "vitest";
import { compareModels } from "./models";

it.each([
  ["anthropic/claude-sonnet-4-5-20250929", "Claude Sonnet 4.5", "same"],
  ["us.anthropic.claude-3-5-sonnet-20241022-v2:0", "claude_3.5_sonnet", "same"],
  ["claude-3-opus@20240229", "claude-3-opus-latest", "same"],
  ["openai:chat:gpt-4o-2024-08-06", "GPT-4o", "same"],
  ["gpt-4-0613", "gpt-4", "same"],
  ["gpt-4o", "gpt-4o-mini", "family"],
  ["o3-mini", "gpt-4.1", "family"],
  ["llama3:8b", "llama3:70b", "family"],
  ["deepseek-v2", "deepseek-v3", "family"],
  ["deepseek-chat", "qwen-coder-plus", "different"],
  ["dev-001", "dev-002", "unknown"],
  ["philip", "gpt-4o", "unknown"],
])("%s and %s: %s", (a, b, relation) => {
  expect([compareModels(a, b), compareModels(b, a)]).toEqual([relation, relation]);
});

it("takes families from the config first", () => {
  const families = { OpenAI: ["house-"], acme: ["acme/*"] };
  expect(compareModels("house-7", "gpt-5", families)).toBe("family");
  expect(compareModels("acme/gpt-x", "gpt-5", families)).toBe("different");
});

it("relates the Beyond Consensus makers and judges by name alone", () => {
  const makers = "claude_3_opus deepseek-chat gemini-1.5-pro gpt-4-turbo gpt-4o qwen-coder-plus".split(" ");
  const others =
    "claude_3.5_haiku claude_3.5_sonnet gemini-1.5-flash gemini-2.5-flash gemini-2.5-pro gpt-4.1 gpt-4.1-mini gpt-4o-mini";
  const vendor = (name) => name.split(/[-_]/)[0];
  for (const maker of makers) {
    for (const judge of [...makers, ...others.split(" ")]) {
      const related = vendor(maker) === vendor(judge) ? "family" : "different";
      expect(compareModels(maker, judge)).toBe(maker === judge ? "same" : related);
    }
  }
});
