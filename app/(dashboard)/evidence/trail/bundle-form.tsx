"use client";

import { Download } from "lucide-react";
import { Button } from "@/app/_components/button";
import { useDownload } from "@/app/_components/download";
import { ErrorText, Input } from "@/app/_components/fields";
import { href } from "@/lib/base/links";

export function BundleForm({ from, to }: { from: string; to: string }) {
  const { download, pending, error } = useDownload();
  return (
    <form
      className="flex flex-wrap items-end gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        const days = new FormData(event.currentTarget);
        void download(href("/api/v1/bundle", { from: String(days.get("from")), to: String(days.get("to")) }));
      }}
    >
      <Input label="From" name="from" type="date" defaultValue={from} required />
      <Input label="To" name="to" type="date" defaultValue={to} required />
      <Button type="submit" variant="primary" icon={Download} aria-disabled={pending}>
        {pending ? "Making the bundle…" : "Download bundle"}
      </Button>
      <ErrorText>{error}</ErrorText>
    </form>
  );
}
