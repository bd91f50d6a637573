import type { RouteSpec } from "@/app/_server/route";

const modules = import.meta.glob(["../../app/**/route.ts", "!../../app/_*/**"], { eager: true });

/** Every route that the app has, found in its folders. A path reads /api/v1/drafts/{id}. */
export const ROUTES: { method: string; path: string; spec: RouteSpec }[] = Object.entries(modules).flatMap(
  ([file, exported]) =>
    Object.entries(exported)
      .filter(([name]) => /^[A-Z]+$/.test(name))
      .map(([method, handler]) => ({ method, path: urlOf(file), spec: handler.spec })),
);

export const PAGES = Object.keys(import.meta.glob("../../app/**/page.tsx")).map(urlOf);

function urlOf(file: string): string {
  return file.replace(/^.*?\/app|\/\(\w+\)|\/(route\.ts|page\.tsx)$/g, "").replace(/\[(\w+)\]/g, "{$1}") || "/";
}
