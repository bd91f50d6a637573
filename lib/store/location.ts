import { homedir } from "node:os";
import path from "node:path";
import { CONFIG_FILE } from "./work/store-files";

export interface StoreLocation {
  data?: string;
  config?: string;
}

/** Where the data folder and the config are: as asked, else as the environment says, else the defaults. */
export function locate({ data, config }: StoreLocation): { dir: string; configFile: string; configRequired: boolean } {
  const dir = path.resolve(data || process.env.DISSENT_DATA || path.join(homedir(), ".dissent"));
  const named = config || process.env.DISSENT_CONFIG;
  return { dir, configFile: path.resolve(named || path.join(dir, CONFIG_FILE)), configRequired: Boolean(named) };
}
