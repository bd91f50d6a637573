import { writeFileSync } from "node:fs";
import path from "node:path";
import type { Page } from "@playwright/test";
import { createKey, demo, dissent, type RunOptions, removeDir, type Server, serve, tempDir } from "@/test/support/cli";

/** The built product, serving a data folder of its own. */
export class Product {
  private constructor(
    readonly dataDir: string,
    public server: Server,
  ) {}

  static async start(command: "serve" | "demo"): Promise<Product> {
    const dataDir = tempDir();
    return new Product(dataDir, await { serve, demo }[command](dataDir));
  }

  get url(): string {
    return this.server.url;
  }

  run(args: string[], options?: RunOptions) {
    return dissent(this.dataDir, args, options);
  }

  key(role: string, name?: string): Promise<string> {
    return createKey(this.dataDir, role, name);
  }

  /** Writes a file into the data folder and gives its path. */
  write(name: string, content: string | Buffer): string {
    const file = path.join(this.dataDir, name);
    writeFileSync(file, content);
    return file;
  }

  /** Signs in as the owner, through a fresh login link. */
  async signIn(page: Page): Promise<void> {
    // `dissent login` cannot know which port the server was given.
    const { pathname, search } = new URL((await this.run(["login"])).json.login);
    await page.goto(`${this.url}${pathname}${search}`);
    await page.getByRole("button", { name: "Sign in", exact: true }).first().click();
    await page.waitForURL((url) => !url.pathname.startsWith("/login"));
  }

  /** Serves the same folder again, at the same address. */
  async restart(options?: RunOptions): Promise<void> {
    await this.server.stop();
    this.server = await serve(this.dataDir, ["--port", new URL(this.url).port], options);
  }

  async close(): Promise<void> {
    await this.server.stop();
    removeDir(this.dataDir);
  }
}
