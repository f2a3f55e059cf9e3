import type { z } from 'zod';
import { message } from '../../core/message.ts';

/** Declares a call that only a client has. Its description is not under `actions/`, so its name stays free for users. */
export const clientCall = <Args extends z.ZodObject>(name: string, args: Args) => ({
  name,
  args,
  description: message(`mcp/calls/${name}`),
});
