import { route } from "@/app/_server/route";

export const GET = route({ summary: "The name and role of the calling key", roles: ["agent"] }, ({ caller }) => ({
  name: caller.name,
  role: caller.role,
}));
