"use client";

import { CalendarDays, ChevronDown } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type FormEvent, useId, useRef } from "react";
import { dayName } from "@/lib/base/format";
import { Button } from "./button";
import { Input } from "./fields";
import { useHrefWith } from "./url-state";

const DAY_MS = 86_400_000;
const PRESET_DAYS = [7, 30, 90, 365];

interface WindowPickerProps {
  /** The days on show. */
  window: { from: string; to: string };
  /** Where the presets end: today, or the last day with data. */
  latest: string;
  /** What the page shows when the URL names no window. */
  defaultLabel?: string;
}

/** Chooses a run of days, kept in the URL as `from` and `to`. Other parameters stay as they are. */
export function WindowPicker({ window, latest, defaultLabel = "All history" }: WindowPickerProps) {
  const id = useId();
  const panel = useRef<HTMLDivElement>(null);
  const router = useRouter();
  const hrefWith = useHrefWith();
  const hrefFor = (from?: string, to?: string) => hrefWith({ week: undefined, from, to });
  const close = () => panel.current?.hidePopover();
  const presets = [
    ...PRESET_DAYS.map((days) => ({
      label: `Latest ${days} days`,
      href: hrefFor(new Date(Date.parse(latest) - (days - 1) * DAY_MS).toISOString().slice(0, 10), latest),
    })),
    { label: defaultLabel, href: hrefFor() },
  ];

  function apply(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const [from, to] = [String(form.get("from")), String(form.get("to"))].sort();
    router.push(hrefFor(from, to), { scroll: false });
    close();
  }

  return (
    <>
      <Button icon={CalendarDays} popoverTarget={id}>
        <span className="sr-only">Window: </span>
        {`${dayName(window.from)} – ${dayName(window.to)}`}
        <ChevronDown aria-hidden />
      </Button>
      <div id={id} ref={panel} popover="auto" className="popover w-80">
        <div className="flex flex-col p-1.5">
          {presets.map(({ label, href }) => (
            <Link key={label} href={href} scroll={false} prefetch={false} onClick={close} className="menu-item">
              {label}
            </Link>
          ))}
        </div>
        <form key={window.from + window.to} onSubmit={apply} className="grid grid-cols-2 gap-2 border-t p-3">
          <Input label="From" name="from" type="date" required defaultValue={window.from} />
          <Input label="To" name="to" type="date" required defaultValue={window.to} />
          <Button type="submit" className="col-span-2">
            Show these days
          </Button>
        </form>
      </div>
    </>
  );
}
