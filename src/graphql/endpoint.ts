import {
  type ExecutionResult,
  execute,
  GraphQLError,
  type GraphQLSchema,
  getOperationAST,
  parse,
  subscribe,
  validate,
} from "graphql";
import { VitrineError } from "../protocol/errors.ts";
import { isObject } from "../protocol/json.ts";
import type { Endpoint, EndpointCall } from "../server/endpoint.ts";
import { Feed } from "../server/feed.ts";
import { resolversFor } from "./resolvers.ts";
import { graphqlSchema } from "./schema.ts";

/** Validation takes time that grows faster than a document. Data belongs in variables, which this does not count. */
const MAX_TOKENS = 1000;

type Results = AsyncIterable<ExecutionResult> | ExecutionResult[];

/** A result as it is sent. An error that is not the runtime's is of the document or its variables. */
function formatted({ data, errors }: ExecutionResult): object {
  const codeOf = (cause: unknown) => (cause instanceof VitrineError ? cause.code : "invalid_request");
  return {
    data,
    errors: errors?.map((error) => ({ ...error.toJSON(), extensions: { code: codeOf(error.originalError) } })),
  };
}

async function perform(schema: GraphQLSchema, call: EndpointCall, stream: AbortSignal | undefined): Promise<Results> {
  const { query, variables, operationName: name } = call.body;
  if (typeof query !== "string" || !isObject(variables ?? {}))
    throw new GraphQLError("The body must be { query, variables?, operationName? }.");
  const document = parse(query, { maxTokens: MAX_TOKENS });
  const errors = validate(schema, document);
  if (errors.length) return [{ errors }];

  const operationName = typeof name === "string" ? name : undefined;
  const variableValues = variables as Record<string, unknown> | undefined;
  const rootValue = resolversFor(call, stream ?? call.request.signal);
  const args = { schema, document, operationName, variableValues, rootValue };
  if (getOperationAST(document, operationName)?.operation !== "subscription") return [await execute(args)];
  if (!stream) throw new GraphQLError("A subscription needs the header Accept: text/event-stream.");
  const result = await subscribe(args);
  return Symbol.asyncIterator in result ? result : [result];
}

/** The graphql-sse protocol, in its mode of one connection to an operation. Its own handler queues without limit for a slow reader. */
async function send(results: Results, feed: Feed): Promise<void> {
  try {
    for await (const result of results) {
      feed.write(`event: next\ndata: ${JSON.stringify(formatted(result))}\n\n`);
      await feed.room();
    }
    feed.write("event: complete\ndata:\n\n");
  } catch {
    // The reader has left.
  }
  feed.close();
}

/**
 * Serves a runtime over GraphQL too, at `/graphql` below its base path.
 *
 * @example new CopilotRuntime({ agents, endpoints: [graphqlEndpoint()] });
 */
export function graphqlEndpoint(): Endpoint {
  const schema = graphqlSchema();
  return {
    path: "/graphql",
    async handle(call) {
      const left = call.request.headers.get("accept") === "text/event-stream" ? new AbortController() : undefined;
      const results = await perform(schema, call, left?.signal).catch((error): Results => {
        if (error instanceof GraphQLError) return [{ errors: [error] }];
        throw error;
      });
      if (!left) return Response.json(formatted((results as [ExecutionResult])[0]));
      const feed = new Feed(call.heartbeatMs);
      feed.onClose(() => left.abort());
      void send(results, feed);
      return feed.response;
    },
  };
}
