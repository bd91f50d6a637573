import { eventType } from "./event-type";

export interface ConfigData {
  /** Tells versions apart. It is keyed, since it covers the private settings too. */
  digest: string;
  /** The config as written, less its private settings. `configSchema` reads it, and every figure follows from it. */
  settings: { timezone?: string } & Record<string, unknown>;
}

/** A version of the config. `private` outlines the settings left out of `settings`, by path, with secrets hidden. */
export const configEvent = eventType<ConfigData, { private: Record<string, unknown> }>("config");
