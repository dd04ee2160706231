import type { StandardSchemaV1 } from "@standard-schema/spec";

export type Flatten<T> = { [K in keyof T]: T[K] } & {};

interface Primitives {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  null: null;
}

type RequiredKeys<S> = S extends { required: readonly (infer K)[] } ? K : never;

type FromProperties<P, Required> = Flatten<
  { -readonly [K in keyof P as K extends Required ? K : never]: FromJsonSchema<P[K]> } & {
    -readonly [K in keyof P as K extends Required ? never : K]?: FromJsonSchema<P[K]>;
  }
>;

type FromType<S, T> = T extends keyof Primitives
  ? Primitives[T]
  : T extends "array"
    ? (S extends { items: infer I } ? FromJsonSchema<I> : unknown)[]
    : T extends "object"
      ? S extends { properties: infer P }
        ? FromProperties<P, RequiredKeys<S>>
        : Record<string, unknown>
      : unknown;

type FromJsonSchema<S> = S extends { const: infer C }
  ? C
  : S extends { enum: readonly (infer E)[] }
    ? E
    : S extends { anyOf: readonly (infer A)[] } | { oneOf: readonly (infer A)[] }
      ? FromJsonSchema<A>
      : S extends { type: infer T }
        ? FromType<S, T extends readonly (infer Each)[] ? Each : T>
        : unknown;

/** The type of the arguments that pass a schema. */
export type Infer<S> = [S] extends [StandardSchemaV1]
  ? StandardSchemaV1.InferOutput<S>
  : unknown extends FromJsonSchema<S>
    ? Record<string, unknown>
    : FromJsonSchema<S>;

/** Arguments that are still streaming: any part may be missing, and any string may be cut short. */
export type DeepPartial<T> = T extends readonly (infer Item)[]
  ? DeepPartial<Item>[]
  : T extends object
    ? { [K in keyof T]?: DeepPartial<T[K]> }
    : T;
