import { buildSchema, type GraphQLSchema } from "graphql";
import { OPERATIONS, signatureOf, TYPES } from "./operations.ts";

const declaration = (name: string, type: string) => `${name}: ${type}`;
const objectType = (name: string, fields: string[]) => `type ${name} {\n${fields.join("\n")}\n}`;

function rootType(name: string): string {
  const fields = Object.entries(OPERATIONS).filter(([, { kind }]) => kind === name.toLowerCase());
  return objectType(
    name,
    fields.map(([field, it]) => `"${it.about}" ${field}${signatureOf(it, declaration)}: ${it.returns}!`),
  );
}

/** The schema without its resolvers, as for a code generator. */
export function graphqlSchema(): GraphQLSchema {
  const types = Object.entries(TYPES).map(([name, fields]) =>
    objectType(
      name,
      Object.entries(fields).map(([field, type]) => declaration(field, type)),
    ),
  );
  return buildSchema(["scalar JSON", ...types, ...["Query", "Mutation", "Subscription"].map(rootType)].join("\n"));
}
