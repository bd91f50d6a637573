"use client";

import type { FormEvent } from "react";
import { Button } from "@/app/_components/button";
import { ErrorText, Input } from "@/app/_components/fields";
import { Actions } from "@/app/_components/section";
import { useApi } from "@/app/_components/use-api";
import type { PairName } from "@/lib/model/config/pairs";
import type { PairAnswers } from "@/lib/services/setup/pair-setup";
import type { Question } from "./setup/questions";

/** Saves one answer. `was` says that it was unknown, so a page that is out of date overwrites nothing. */
function useAnswer(pair: PairName) {
  const { post, pending, error } = useApi();
  const answer = (answers: PairAnswers) => pending || post("/api/v1/pairs/setup", { ...pair, ...answers, was: {} });
  return { answer, pending, error };
}

export function FactQuestion({ pair, question: { key, text, answers } }: { pair: PairName; question: Question }) {
  const { answer, pending, error } = useAnswer(pair);
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5">{text}</legend>
      <Actions>
        {Object.entries(answers).map(([value, label]) => (
          <Button
            key={value}
            small
            className="text-left"
            aria-disabled={pending}
            onClick={() => answer({ [key]: value })}
          >
            {label}
          </Button>
        ))}
        <ErrorText>{error}</ErrorText>
      </Actions>
    </fieldset>
  );
}

interface ModelQuestionProps {
  pair: PairName;
  role: "maker" | "checker";
  name: string;
  /** Known, but of no family that Dissent knows. */
  model?: string;
}

export function ModelQuestion({ pair, role, name, model }: ModelQuestionProps) {
  const { answer, pending, error } = useAnswer(pair);
  const describe = (party: PairAnswers["maker_party"]) => answer({ [`${role}_party`]: party });

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get("answer"));
    void describe(model ? { family: typed } : { model: typed });
  }

  return (
    <form key={JSON.stringify([name, model])} onSubmit={submit} className="flex flex-wrap items-end gap-2 print:hidden">
      <Input
        label={model ? `Which family is ${model} of?` : `Which model does ${name} use?`}
        name="answer"
        placeholder={model ? "llama" : "gpt-5"}
        required
        className="wrap-anywhere max-w-64 flex-1 basis-44"
      />
      <Button type="submit" aria-disabled={pending}>
        Save
      </Button>
      {!model && (
        <>
          <Button aria-disabled={pending} onClick={() => describe({ kind: "human" })}>
            It is a person
          </Button>
          <Button aria-disabled={pending} onClick={() => describe({ kind: "program" })}>
            It is a program
          </Button>
        </>
      )}
      <ErrorText>{error}</ErrorText>
    </form>
  );
}
