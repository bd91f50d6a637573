import type { Metadata } from "next";
import { PlainFrame } from "@/app/_components/shell/plain-frame";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { Resume } from "./resume";
import { SignIn } from "./sign-in";
import { WayIn } from "./way-in";

export const metadata: Metadata = { title: "Sign in" };

export default async function LoginPage(props: PageProps) {
  const { token, next } = await queryOf(props);
  return (
    <PlainFrame title="Sign in">
      {token ? (
        <>
          <p className="text-muted">This link signs this browser in to Dissent.</p>
          <SignIn token={token} />
        </>
      ) : next ? (
        <Resume next={next} />
      ) : (
        <WayIn />
      )}
    </PlainFrame>
  );
}
