import type { Leaf, NewEvent } from "./leaf";

export interface EventType<Data extends object, Text extends object> {
  readonly name: string;
  create(at: number, data: Data, text?: Text): NewEvent<Data, Text>;
  is(leaf: Leaf): leaf is Leaf<Data>;
}

/** Declares a kind of event. Each feature declares its own; `project.ts` lists the `data` fields that get an index. */
export function eventType<Data extends object, Text extends object = Record<string, never>>(
  name: string,
): EventType<Data, Text> {
  return {
    name,
    create: (at, data, text) => ({ type: name, at, data, text }),
    is: (leaf): leaf is Leaf<Data> => leaf.type === name,
  };
}
