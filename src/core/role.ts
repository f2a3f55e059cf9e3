import type { z } from 'zod';

/** A question that a model answers with a typed reply. Its prompt is the file `roles/<name>`. */
export interface RoleDefinition<Out> {
  name: string;
  /** An object schema: the reply is JSON. */
  reply: z.ZodType<Out>;
}

/** A prompt file, a reply type and a model, as one function. The input is the prompt's variables. */
export type Role<In, Out> = (input: In, signal?: AbortSignal) => Promise<Out>;

export type RoleBinder = <In extends object, Out>(definition: RoleDefinition<Out>) => Role<In, Out>;
