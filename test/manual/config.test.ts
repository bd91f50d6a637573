import { expect, test } from "vitest";
import { CHANNEL_SCHEMAS } from "@/lib/model/config/channels";
import { configSchema } from "@/lib/model/config/schema";
import { code, expectGenerated, table } from "../support/manual";

/** A schema and what it wraps, outermost first. Of a pipe, this follows the end that says what may be written. */
function layers(schema) {
  const { type, innerType, in: input, out } = schema.def;
  const inner = type === "pipe" ? (input.def.type === "transform" || out.def.type === "enum" ? out : input) : innerType;
  return inner ? [schema, ...layers(inner)] : [schema];
}

const coreOf = (schema) => layers(schema).at(-1).def;

/** The keys under a setting, looking through lists and maps. */
function keysOf(schema, path) {
  // A channel picks its schema by hand, so the list does not show them.
  if (path === "alerts.channels") return Object.assign({}, ...Object.values(CHANNEL_SCHEMAS).map(({ shape }) => shape));
  const { shape, element, valueType } = coreOf(schema);
  const item = element ?? valueType;
  return shape ?? (item ? keysOf(item, path) : {});
}

function settingsUnder(schema, parent) {
  return Object.entries(keysOf(schema, parent)).flatMap(([key, inner]) => {
    const path = parent ? `${parent}.${key}` : key;
    const meaning = layers(inner).find((layer) => layer.description)?.description;
    return [{ path, parent, schema: inner, meaning }, ...settingsUnder(inner, path)];
  });
}

const SETTINGS = settingsUnder(configSchema, "");

function typeOf(schema) {
  const { type, format, entries, values, options, element } = coreOf(schema);
  const takes = (value) => layers(schema).at(-1).safeParse(value).success;
  if (type === "enum") return Object.keys(entries).map(code).join(", ");
  if (type === "literal") return values.map(code).join(", ");
  if (type === "union")
    return options.some((option) => typeOf(option) === "text") ? "text" : options.map(typeOf).join(", or ");
  if (type === "array") return coreOf(element).type === "enum" ? `list of ${typeOf(element)}` : "list";
  if (type === "number") return format ? "integer" : takes(2) ? "number" : "share";
  if (type === "string" && takes("30s") && !takes("any")) return "duration";
  return (
    { url: "URL", date: "day" }[format] ?? { string: "text", tuple: "list", object: "map", record: "map" }[type] ?? type
  );
}

function defaultOf({ schema, parent }) {
  const value = layers(schema).find(({ def }) => "defaultValue" in def)?.def.defaultValue;
  if (value !== undefined) return typeof value === "object" && !value.length ? "" : code(value);
  // Each kind of channel requires its own key, and a channel is of one kind.
  const isKind =
    parent === "alerts.channels" && Object.entries(CHANNEL_SCHEMAS).some(([kind, { shape }]) => shape[kind] === schema);
  return isKind || schema.safeParse(undefined).success ? "" : "required";
}

/** The table of one section, and a line for the keys that it shares with an earlier one. */
function section(name, names) {
  const sectionOf = ({ path }) =>
    names.filter((other) => path.startsWith(`${other}.`)).sort((a, b) => b.length - a.length)[0] ?? "top level";
  const keyOf = (setting) => setting.path.replace(`${sectionOf(setting)}.`, "");
  const link = (text, to) => `[${code(text)}](#${to.replaceAll(".", "")})`;
  const inPageOrder = names.flatMap((other) => SETTINGS.filter((setting) => sectionOf(setting) === other));
  const homeOf = ({ schema }) => sectionOf(inPageOrder.find((setting) => setting.schema === schema));

  const own = SETTINGS.filter((setting) => sectionOf(setting) === name);
  const rows = own
    .filter((setting) => homeOf(setting) === name)
    .map((setting) => [
      names.includes(setting.path) ? link(keyOf(setting), setting.path) : code(keyOf(setting)),
      typeOf(setting.schema),
      defaultOf(setting),
      setting.meaning,
    ]);
  const shared = own.filter((setting) => homeOf(setting) !== name);
  const outermost = shared.filter(({ parent }) => !shared.some(({ path }) => path === parent));
  const lines = [...new Set(outermost.map(homeOf))].map((home) => {
    const keys = outermost.filter((setting) => homeOf(setting) === home).map((setting) => code(keyOf(setting)));
    return `It also takes ${new Intl.ListFormat("en-GB").format(keys)}, as under ${link(home, home)}.`;
  });
  return [table(["Key", "Type", "Default", "Meaning"], rows), lines.join(" ")].filter(Boolean).join("\n\n");
}

test("every key of the config has a meaning", () => {
  expect(SETTINGS.map(({ path }) => path)).toContain("pairs.canaries.via.openai.model");
  expect(SETTINGS.filter(({ meaning }) => !meaning).map(({ path }) => path)).toEqual([]);
});

test("config.md lists the keys of the config's schema (`npx vitest run manual -u` rewrites it)", async () => {
  await expectGenerated("config.md", section);
});
