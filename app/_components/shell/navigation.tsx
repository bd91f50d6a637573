"use client";

import clsx from "clsx";
import {
  ArrowRightLeft,
  Bell,
  Bird,
  ClipboardCheck,
  Database,
  DoorClosed,
  FileSearch,
  Inbox,
  KeyRound,
  LoaderCircle,
  type LucideIcon,
  Menu,
  Plug,
  Scale,
  ScanEye,
  Settings2,
  Users,
  X,
} from "lucide-react";
import Link, { useLinkStatus } from "next/link";
import { usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Disclosure } from "@/app/_components/disclosure";
import { Button } from "../button";
import { Logo } from "./logo";

interface Place {
  href: string;
  label: string;
  icon: LucideIcon;
  /** Another path that belongs under this entry. */
  also?: string;
}

const GROUPS: { title?: string; places: Place[] }[] = [
  { places: [{ href: "/", label: "Review", icon: ClipboardCheck }] },
  {
    title: "Checkers",
    places: [
      { href: "/pairs", label: "Pairs", icon: ArrowRightLeft, also: "/pair" },
      { href: "/compare", label: "Compare", icon: Scale },
      { href: "/panels", label: "Panels", icon: Users },
      { href: "/canaries", label: "Canaries", icon: Bird },
      { href: "/spot-checks", label: "Spot checks", icon: ScanEye },
    ],
  },
  {
    title: "Sending",
    places: [
      { href: "/gate", label: "Gate", icon: DoorClosed },
      { href: "/inbox", label: "Inbox", icon: Inbox },
    ],
  },
  {
    title: "Record",
    places: [
      { href: "/alerts", label: "Alerts", icon: Bell },
      { href: "/sources", label: "Sources", icon: Database },
      { href: "/evidence", label: "Evidence", icon: FileSearch },
    ],
  },
  {
    title: "Settings",
    places: [
      { href: "/connect", label: "Connect", icon: Plug },
      { href: "/config", label: "Config", icon: Settings2 },
      { href: "/access", label: "Access", icon: KeyRound },
    ],
  },
];

/** What waits behind an entry, by its path, such as `{ "/inbox": { count: 2, meaning: "waiting" } }`. */
type NavigationCounts = Record<string, { count: number | "frozen"; meaning?: string }>;

export interface MenuProps {
  counts: NavigationCounts;
  /** The paths of the parts that this store makes no use of. They are folded away. */
  unused: string[];
  /** Whether `/` leads to the comparison, so that the review needs an address of its own. */
  opensOnCompare: boolean;
}

/** A sidebar on a wide screen, and a bar with a menu on a narrow one. */
export function Navigation({ counts, unused, opensOnCompare, footer }: MenuProps & { footer?: ReactNode }) {
  const path = usePathname();
  const [open, setOpen] = useState(false);
  const isCurrent = ({ href, also }: Place) =>
    [href, also].some((base) => base !== undefined && (path === base || path.startsWith(`${base}/`)));

  const isUsed = ({ href }: Place) => !unused.includes(href);
  const folded = GROUPS.flatMap(({ places }) => places.filter((place) => !isUsed(place)));
  const list = (places: Place[]) => (
    <ul className="grid grid-cols-2 gap-0.5 lg:grid-cols-1">
      {places.map((place) => (
        <li key={place.href}>
          <Link
            href={place.href === "/" && opensOnCompare ? "/?week=latest" : place.href}
            prefetch={false}
            aria-current={isCurrent(place) ? "page" : undefined}
            onClick={() => setOpen(false)}
            className="menu-item text-muted aria-[current]:bg-sunken aria-[current]:font-medium aria-[current]:text-ink"
          >
            <PlaceIcon icon={place.icon} />
            {place.label}
            <Count {...counts[place.href]} />
          </Link>
        </li>
      ))}
    </ul>
  );

  return (
    <header className="sticky top-0 z-30 flex max-h-dvh flex-col border-b bg-surface lg:h-dvh lg:border-r lg:border-b-0 print:hidden">
      <div className="flex h-13 shrink-0 items-center justify-between px-4 lg:h-16 lg:px-5">
        <Link href="/" prefetch={false} className="flex rounded-md" onClick={() => setOpen(false)}>
          <Logo />
        </Link>
        <div className="lg:hidden">
          <Button icon={open ? X : Menu} aria-expanded={open} aria-controls="menu" onClick={() => setOpen(!open)}>
            Menu
            {Object.values(counts).some(({ count }) => count) && (
              <span aria-hidden className="size-1.5 rounded-full bg-ink" />
            )}
          </Button>
        </div>
      </div>
      <div id="menu" className={clsx("min-h-0 flex-1 flex-col overflow-y-auto lg:flex", open ? "flex" : "hidden")}>
        <nav aria-label="Main" className="flex flex-1 flex-col gap-4 px-3 pt-1 pb-4">
          {GROUPS.filter(({ places }) => places.some(isUsed)).map(({ title, places }) => (
            <div key={title ?? "home"}>
              {title && <p className="px-2.5 pb-1 font-medium text-faint text-xs">{title}</p>}
              {list(places.filter(isUsed))}
            </div>
          ))}
          {folded.length > 0 && (
            <div className="px-2 [&_ul]:-mx-2">
              <Disclosure summary="Not in use" open={folded.some(isCurrent)}>
                {list(folded)}
              </Disclosure>
            </div>
          )}
        </nav>
        {footer && <div className="border-t px-5 py-3 text-muted text-sm">{footer}</div>}
      </div>
    </header>
  );
}

function Count({ count, meaning }: Partial<NavigationCounts[string]>) {
  if (!count) return null;
  return (
    <span className="ml-auto rounded-full bg-ink px-1.5 font-medium text-canvas text-xs/5">
      {count}
      <span className="sr-only"> {meaning}</span>
    </span>
  );
}

function PlaceIcon({ icon: Icon }: { icon: LucideIcon }) {
  const { pending } = useLinkStatus();
  return pending ? (
    <LoaderCircle aria-hidden className="size-4 motion-safe:animate-spin" />
  ) : (
    <Icon aria-hidden className="size-4" />
  );
}
