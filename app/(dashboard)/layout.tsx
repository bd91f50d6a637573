import type { ReactNode } from "react";
import { Shell } from "@/app/_components/shell/shell";

export const dynamic = "force-dynamic";

export default function DashboardLayout({ children }: { children: ReactNode }) {
  return (
    <Shell viewer={{ zone: "UTC", canAct: true }} counts={{}}>
      {children}
    </Shell>
  );
}
