import { Play, Snowflake } from "lucide-react";
import { ActionButton } from "@/app/_components/action-button";

/** Freezing takes one press. Lifting it asks first. */
export function FreezeButton({ frozen }: { frozen: boolean }) {
  const Icon = frozen ? Play : Snowflake;
  return (
    <ActionButton
      urgent
      path="/api/v1/freeze"
      body={{ frozen: !frozen }}
      variant={frozen ? "secondary" : "danger"}
      confirm={frozen ? "Lift the freeze? Approved messages can then leave again." : undefined}
    >
      <Icon aria-hidden />
      {frozen ? "Lift the freeze" : "Freeze sending"}
    </ActionButton>
  );
}
