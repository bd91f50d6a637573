import type { ReactNode } from "react";
import { Logo } from "./logo";

/** The frame of a page that stands outside the dashboard: signing in, and errors. */
export function PlainFrame({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col justify-center gap-5 px-4 pb-24">
      <Logo />
      <div className="card flex flex-col gap-3 p-6">
        <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
        {children}
      </div>
    </main>
  );
}
