"use client";

import { createContext, type ReactNode, useContext } from "react";

export interface Viewer {
  /** The configured time zone. */
  zone: string;
  /** False for auditors, who read everything and change nothing. */
  canAct: boolean;
}

const ViewerContext = createContext<Viewer>({ zone: "UTC", canAct: false });

/** Set once, by the shell. */
export function ViewerProvider({ viewer, children }: { viewer: Viewer; children: ReactNode }) {
  return <ViewerContext value={viewer}>{children}</ViewerContext>;
}

/** Who is looking, and in which zone times are shown. */
export function useViewer(): Viewer {
  return useContext(ViewerContext);
}

/** Hides controls that would fail for an auditor. It hides no data: its children still reach the browser. */
export function OwnerOnly({ children, otherwise }: { children: ReactNode; otherwise?: ReactNode }) {
  return useViewer().canAct ? children : otherwise;
}
