import type { ReactNode } from "react";
import { type Viewer, ViewerProvider } from "../viewer";
import type { MenuProps } from "./navigation";
import { Navigation } from "./navigation";

interface ShellProps {
  viewer: Viewer;
  menu: MenuProps;
  banners?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

/** The frame around every dashboard page. It stacks the page's children with even space between them. */
export function Shell({ viewer, menu, banners, footer, children }: ShellProps) {
  return (
    <ViewerProvider viewer={viewer}>
      <a href="#main" className="card fixed top-2 left-2 z-40 not-focus:sr-only px-3 py-2 font-medium">
        Skip to content
      </a>
      <div className="min-h-dvh lg:grid lg:grid-cols-[13.5rem_minmax(0,1fr)] print:block">
        <Navigation {...menu} footer={footer} />
        <main id="main" className="mx-auto w-full max-w-6xl px-4 pt-5 pb-16 lg:px-8 lg:pt-7 print:max-w-none print:p-0">
          <div className="mb-5 flex flex-col gap-2 empty:hidden">{banners}</div>
          <div className="flex flex-col gap-7">{children}</div>
        </main>
      </div>
    </ViewerProvider>
  );
}
