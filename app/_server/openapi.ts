import { z } from "zod";
import type { RouteSpec } from "./route";

/** The OpenAPI document of some routes, from the same Zod schemas that check their requests. */
export function openApiDocument(routes: readonly { method: string; path: string; spec: RouteSpec }[]) {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const { method, path, spec } of routes)
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation(path, spec) };
  return {
    openapi: "3.1.0",
    info: { title: "Dissent", version: "1" },
    security: [{ key: [] }],
    paths,
    components: {
      securitySchemes: { key: { type: "http", scheme: "bearer", description: "From `dissent keys create`" } },
      responses: { refused: { description: "Refused, with the cause", ...json(z.looseObject({ error: z.string() })) } },
    },
  };
}

function operation(path: string, { summary, roles, query, body, accepts, response }: RouteSpec) {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const { properties = {}, required = [] } = query ? jsonSchema(query) : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
  const rawBody = accepts && { content: Object.fromEntries(accepts.map((mediaType) => [mediaType, {}])) };
  return {
    summary,
    ...(roles === "anyone"
      ? { security: [] }
      : { description: `Roles: ${[...new Set([...roles, "owner"])].join(", ")}.` }),
    parameters: [...inPath, ...inQuery],
    requestBody: body ? json(body) : rawBody,
    responses: {
      200: { description: "Done", ...(response && json(response)) },
      default: { $ref: "#/components/responses/refused" },
    },
  };
}

function json(schema: z.ZodType) {
  return { content: { "application/json": { schema: jsonSchema(schema) } } };
}

/** Read as input even for answers, so that their objects stay open to the fields that later versions add. */
function jsonSchema(schema: z.ZodType) {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return described;
}
