import Link from "next/link";

/** "maker → checker", as a link when given one. Each name is isolated, so right-to-left text cannot swap the two. */
export function PairName({ maker, checker, href }: { maker: string; checker: string; href?: string }) {
  const name = (
    <span className="wrap-anywhere">
      <bdi>{maker}</bdi> <span className="font-normal text-faint">→</span> <bdi>{checker}</bdi>
    </span>
  );
  if (!href) return name;
  return (
    <Link href={href} prefetch={false} className="font-medium underline-offset-[3px] hover:underline">
      {name}
    </Link>
  );
}
