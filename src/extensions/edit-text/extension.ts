import { z } from 'zod';
import { controlArgument, defineAction } from '../../core/action.ts';
import { hasState } from '../../core/screen.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';

const declared = {
  name: 'edit_text',
  args: z.object({
    id: controlArgument((control) => Boolean(control.editable && control.value) && !hasState(control, 'password')),
    instruction: z.string().trim().min(1),
  }),
};

/** Changes a field's text with a program, so that what is to stay is never retyped from memory. */
export const editText: ExtensionDefinition = {
  actions: [declared],
  offer: () => ({ actions: [declared], forClients: true }),
  create(host) {
    const action = defineAction({
      ...declared,
      effect: 'change',
      does: 'edit-text',
      run: async (args, context) => (await import('./edit-field.ts')).editField(host, args, context),
    });
    return { actions: [action] };
  },
};
