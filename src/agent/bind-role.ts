import { z } from 'zod';
import { ErrandError } from '../core/errors.ts';
import { escapeTags, type Message, message } from '../core/message.ts';
import type { Image } from '../core/model.ts';
import { withoutReasoning } from '../core/parse-reply.ts';
import type { RoleBinder, RoleDefinition } from '../core/role.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { shorten } from '../util/text.ts';
import { askModel } from './ask-model.ts';
import { firstJsonObject } from './first-json-object.ts';
import type { HouseRules } from './house-rules.ts';
import type { ModelAccess } from './run-context.ts';
import { userText } from './step-request.ts';

const ATTEMPTS = 3;

export class MalformedRoleReply extends ErrandError {
  constructor(role: string) {
    super('model', `The model gave no usable reply as "${role}" in ${ATTEMPTS} tries. Try --model-for ${role}=MODEL.`);
  }
}

interface Rejected {
  text: string;
  fault: string;
  fields: string[];
}

/** Every role does, unless its prompt says otherwise. */
export const takesHouseRules = ({ catalogue }: Prompts, role: string): boolean =>
  catalogue.isSet(`roles/${role}`, 'house_rules');

function schemaOf({ reply }: RoleDefinition<unknown>) {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(reply);
  return schema;
}

type House = HouseRules & { prompts: Prompts };

export const houseRulesFor = ({ prompts, rules, settings: { note, language } }: House, role: string) => ({
  language,
  ...(takesHouseRules(prompts, role) && { rules: rules(), note: note && userText(note) }),
});

/** All that a role is sent: its question, in the frame that adds the house rules and the form of the reply. */
export function roleRequest(house: House, role: RoleDefinition<unknown>, input: object, rejected?: Rejected): Message {
  return message('role', {
    question: message(`roles/${role.name}`, { ...input }),
    schema: JSON.stringify(schemaOf(role)),
    rejected,
    ...houseRulesFor(house, role.name),
  });
}

/** Makes roles that ask again, with the fault named, until a reply has the right shape. `image` goes with each try. */
export function roleBinder(access: ModelAccess, image?: Image): RoleBinder {
  return <In extends object, Out>(role: RoleDefinition<Out>) =>
    async (input: In, signal?: AbortSignal): Promise<Out> => {
      const { name, reply: shape } = role;
      const schema = schemaOf(role);
      const asking = { ...access, signal: signal ? AbortSignal.any([access.signal, signal]) : access.signal };
      let rejected: Rejected | undefined;
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const chat = access.prompts.renderChat(roleRequest(access, role, input, rejected));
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
