export { graphqlEndpoint } from "./endpoint.ts";
export { graphqlSchema } from "./schema.ts";
export { overGraphql } from "./transport.ts";
