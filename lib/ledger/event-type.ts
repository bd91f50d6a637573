import type { EncodedContent, Leaf } from "./leaf";

export interface NewEvent<Data extends object = object, Text extends object = object> {
  type: string;
  at: number;
  data: Data;
  /** Free text and addresses. They can be erased, so no figure may depend on them. */
  text?: Text;
  /** An event whose identity is already stored is a duplicate, and is left out. */
  identity?: string;
  /** Its line in the file or request that it came from. */
  line?: number;
  /** Its data and text, where a bulk import has encoded them on another thread. `text` is then left out. */
  encoded?: EncodedContent;
}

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
