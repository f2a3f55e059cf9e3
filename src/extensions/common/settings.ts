import { z } from 'zod';
import { storeName } from '../../config/store-name.ts';
import { type SettingsOf, setting } from '../../core/setting.ts';
import { fewerIsTighter, moreIsTighter, offIsTighter, onIsTighter } from '../../core/tighter.ts';
import { EMBEDDING_FORMS } from '../../models/model-spec.ts';

const sendAddress = z
  .string()
  .trim()
  .regex(
    /^(https?:\/\/)?(\*\.)?([\p{L}\p{N}._-]+|\[[\da-f:]+\])(:\d+)?([/?]\S*)?$/u,
    'expected a host and perhaps a path, such as shop.test/api/search',
  );

/** What may be sent, whether by a page, by Python or by a tool. */
export const sendSettings = {
  confirmSubmit: setting(z.boolean().default(false), {
    help: 'ask you before a form or a request other than GET is sent',
    can: onIsTighter,
  }),
  readOnly: setting(z.boolean().default(false), {
    help: 'refuse every send but a search and a sign-in, and every tool that may change something',
    can: onIsTighter,
  }),
  allowSend: setting(z.array(sendAddress).default([]), {
    help: 'an address that only searches, such as shop.test/api/search: sends to it are not refused or asked about',
    can: fewerIsTighter,
    value: 'ADDRESS',
  }),
  confirmWords: setting(z.array(z.string().trim().min(1)).default([]), {
    help: 'ask you before a control named with this word is used',
    can: moreIsTighter,
    value: 'WORD',
  }),
};

/** Secrets and Python both go by this. */
export const grantSettings = {
  grantHosts: setting(z.boolean().default(true), {
    help: "let the hosts of --allow-host have secrets with no binding, and Python's requests",
    can: offIsTighter,
    revokedBy: 'allowHost',
  }),
};

/** The store that holds memories, rules and site maps, and how stores are searched. */
export const storeSettings = {
  memory: setting(storeName.default('default'), {
    help: 'the store of memories, experience and rules to use; none keeps nothing',
    can: 'use stores',
    harmless: 'none',
    value: 'NAME',
  }),
  freezeMemory: setting(z.boolean().default(false), {
    help: 'recall from the store, but leave it as it is',
    can: onIsTighter,
  }),
  scratchMemory: setting(z.boolean().default(false), {
    help: "follow the store's rules, but start with no memories and add none to it",
    can: onIsTighter,
  }),
  relevance: setting(z.number().min(0).max(1).default(0.3), {
    help: 'recall nothing that is less relevant than this, from 0 to 1',
    can: 'tune',
    value: 'N',
  }),
  embeddings: setting(z.string().min(1).default('local'), {
    help: `${EMBEDDING_FORMS.join(', ')} or none`,
    can: 'use keys',
    value: 'MODEL',
  }),
  embeddingsUrl: setting(z.url({ protocol: /^https?$/, error: 'expected an http or https address' }).optional(), {
    help: "address of the embedding model's server",
    can: 'use keys',
    value: 'URL',
    secret: true,
  }),
};

export type SharedSettings = SettingsOf<typeof sendSettings & typeof grantSettings & typeof storeSettings>;

/** The allowed hosts that may also be given things, which those that an untrusted project allows may not. */
export const grantedHosts = ({ allowHost, grantHosts }: SharedSettings & { allowHost: string[] }): string[] =>
  grantHosts ? allowHost : [];
