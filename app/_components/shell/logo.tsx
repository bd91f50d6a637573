/** The mark and the name. */
export function Logo() {
  return (
    <span className="inline-flex items-center gap-2 font-semibold text-lg tracking-tight">
      <svg aria-hidden="true" viewBox="0 0 24 24" className="size-6">
        <rect width="24" height="24" rx="6" className="fill-ink" />
        <path
          d="M6.5 9.5h11M6.5 14.5h11M14.75 5.5l-5.5 13"
          strokeWidth="2"
          strokeLinecap="round"
          className="stroke-canvas"
        />
      </svg>
      Dissent
    </span>
  );
}
