import type { z } from 'zod';
import { signatureOf } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import type { HostFunction, HostReply } from '../../sandbox/sandbox.ts';

/** A function for Python with checked arguments. An `ActionError` that it throws is raised there. */
export function hostFunction<Args extends z.ZodObject>(
  name: string,
  args: Args,
  prompts: Prompts,
  run: (args: z.output<Args>) => HostReply | Promise<HostReply>,
): HostFunction {
  const signature = signatureOf({ name, args });
  const names = Object.keys(args.shape);
  const refuse = (fault: string, argument?: string) =>
    new ActionError(message('errors/bad-arguments', { signature, fault, argument }));
  return {
    name,
    signature,
    async call(positional, keywords) {
      try {
        if (positional.length > names.length) throw refuse('too-many');
        const stray = Object.keys(keywords).find((keyword) => names.indexOf(keyword) < positional.length);
        if (stray !== undefined) throw refuse('unknown', stray);
        const given = [...positional.map((value, index) => [names[index], value]), ...Object.entries(keywords)];
        const parsed = args.safeParse(Object.fromEntries(given.filter(([, value]) => value !== null)));
        if (!parsed.success) throw refuse('invalid', parsed.error.issues[0]?.path.join('.'));
        return await run(parsed.data);
      } catch (error) {
        if (error instanceof ActionError) return { error: prompts.render(error.advice) };
        throw error;
      }
    },
  };
}
