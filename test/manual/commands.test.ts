import { test } from "vitest";
import { buildProgram } from "@/lib/entry/cli/program";
import { code, expectGenerated, table } from "../support/manual";
import { ROUTES } from "../support/routes";

const leaves = (command) => (command.commands.length > 0 ? command.commands.flatMap(leaves) : [command]);
const nameOf = (command) => (command.parent.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());

const COMMANDS = leaves(buildProgram());
const isCommon = (option) => option.helpGroupHeading === "Options of every command:";
const ownFlags = (command) => command.options.filter((option) => !option.hidden && !isCommon(option));
const usageOf = (command) => `${nameOf(command)} ${command.usage().replace("[options]", "").trim()}`.trim();

function flagRow({ flags, description, mandatory, argChoices, defaultValue }) {
  const notes = [
    mandatory && "required",
    argChoices?.join(", "),
    defaultValue !== undefined && `default: ${defaultValue}`,
  ];
  const note = notes.filter(Boolean).join("; ");
  return [code(flags), description + (note && ` (${note})`)];
}

function commands() {
  const rows = COMMANDS.map((command) => {
    const usage = code(usageOf(command));
    const anchor = nameOf(command).replaceAll(" ", "-");
    return [ownFlags(command).length > 0 ? `[${usage}](#${anchor})` : usage, command.description()];
  });
  return table(["Command", "What it does"], rows);
}

/** Where a command has three flags or more of an earlier one, it names them and does not explain them again. */
function flags() {
  const sections = COMMANDS.filter((command) => ownFlags(command).length > 0).map((command, index, all) => {
    const rows = ownFlags(command).map(flagRow);
    const sharedWith = (other) => rows.filter((row) => ownFlags(other).some((flag) => `${flagRow(flag)}` === `${row}`));
    const earlier = all.slice(0, index).find((other) => sharedWith(other).length >= 3);
    const shared = earlier ? sharedWith(earlier) : [];
    const rest = rows.filter((row) => !shared.includes(row));
    const names = new Intl.ListFormat("en-GB").format(shared.map(([flag]) => flag.replace(/ .*`/, "`")));
    return [
      `### ${code(nameOf(command))}`,
      rest.length > 0 && table(["Flag", "Meaning"], rest),
      earlier &&
        `It also takes ${names}, as [${code(nameOf(earlier))}](#${nameOf(earlier).replaceAll(" ", "-")}) does.`,
    ];
  });
  return sections.flat().filter(Boolean).join("\n\n");
}

function routes() {
  const rows = ROUTES.toSorted((a, b) => a.path.localeCompare(b.path, "en")).map(({ method, path, spec }) => [
    code(`${method} ${path}`),
    spec.roles === "anyone" ? "anyone" : spec.roles.filter((role) => role !== "owner").join(", ") || "owner",
    spec.summary,
  ]);
  return table(["Route", "Roles", "What it does"], rows);
}

const commonFlags = () => table(["Flag", "Meaning"], COMMANDS[0].options.filter(isCommon).map(flagRow));

test("commands.md lists every command, flag and route (`npx vitest run manual -u` rewrites it)", async () => {
  await expectGenerated("commands.md", (name) => ({ commands, "common flags": commonFlags, flags, routes })[name]());
});
