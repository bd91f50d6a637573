import { CircleDashed, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { CodeBlock } from "./code";
import { Actions } from "./section";

interface EmptyStateProps {
  title: string;
  icon?: LucideIcon;
  /** A command or config that would fill the page, shown with a copy button. */
  command?: string;
  actions?: ReactNode;
  children?: ReactNode;
}

/** What is missing and how to fill it. */
export function EmptyState({ title, icon: Icon = CircleDashed, command, actions, children }: EmptyStateProps) {
  return (
    <div className="flex flex-col items-center gap-3 rounded-lg border border-line-strong border-dashed px-4 py-10 text-center">
      <Icon aria-hidden className="size-6 text-faint" />
      <div className="max-w-xl">
        <p className="font-semibold text-lg">{title}</p>
        {children && <div className="mt-1 text-muted">{children}</div>}
      </div>
      {command && (
        <div className="w-full max-w-xl text-left">
          <CodeBlock text={command} copy />
        </div>
      )}
      {actions && <Actions>{actions}</Actions>}
    </div>
  );
}
