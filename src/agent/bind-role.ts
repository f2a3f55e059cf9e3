import { z } from 'zod';
import { ErrandError } from '../core/errors.ts';
import { escapeTags, message } from '../core/message.ts';
import type { Image } from '../core/model.ts';
import { withoutReasoning } from '../core/parse-reply.ts';
import type { RoleBinder, RoleDefinition } from '../core/role.ts';
import { shorten } from '../util/text.ts';
import { askModel } from './ask-model.ts';
import { firstJsonObject } from './first-json-object.ts';
import type { ModelAccess } from './run-context.ts';

const ATTEMPTS = 3;

export class MalformedRoleReply extends ErrandError {
  constructor(role: string) {
    super('model', `The model gave no usable reply as "${role}" in ${ATTEMPTS} tries. Try --model-for ${role}=MODEL.`);
  }
}

/** Makes roles that ask again, with the fault named, until a reply has the right shape. `image` goes with each try. */
export function roleBinder(access: ModelAccess, image?: Image): RoleBinder {
  return <In extends object, Out>({ name, reply: shape }: RoleDefinition<Out>) =>
    async (input: In, signal?: AbortSignal): Promise<Out> => {
      const { $schema: _dialect, ...schema } = z.toJSONSchema(shape);
      const asking = { ...access, signal: signal ? AbortSignal.any([access.signal, signal]) : access.signal };
      const question = message(`roles/${name}`, { ...input } as Record<string, unknown>);
      let rejected: { text: string; fault: string; fields: string[] } | undefined;
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const chat = access.prompts.renderChat(message('role', { question, schema: JSON.stringify(schema), rejected }));
        const { text, finish } = await askModel(asking, name, { ...chat, image }, { kind: 'json', schema });
        const json = finish === 'length' ? undefined : firstJsonObject(withoutReasoning(text));
        const parsed = shape.safeParse(json);
        if (parsed.success) return parsed.data;
        const fault = finish === 'length' ? 'cut' : json === undefined ? 'no-json' : 'invalid';
        const fields = parsed.error.issues.map((issue) => issue.path.join('.'));
        rejected = { text: escapeTags(shorten(text, 400)), fault, fields };
      }
      throw new MalformedRoleReply(name);
    };
}
