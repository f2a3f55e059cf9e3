import { z } from 'zod';
import { setting } from '../core/setting.ts';
import { fewerIsTighter, lowerIsTighter, moreIsTighter, offIsTighter, onIsTighter } from '../core/tighter.ts';

const MAX_SECONDS = 7 * 86_400;
const text = z.string().trim().min(1);
const list = z.array(text).default([]);

const sendAddress = text.regex(
  /^(https?:\/\/)?(\*\.)?([\p{L}\p{N}._-]+|\[[\da-f:]+\])(:\d+)?([/?]\S*)?$/u,
  'expected a host and perhaps a path, such as shop.test/api/search',
);

export const storeName = z
  .string()
  .regex(/^[\p{L}\p{N}_][\p{L}\p{N}_.@-]{0,63}$/u, 'expected a name of up to 64 letters, digits and _ . @ -');

export const runSettings = {
  url: setting(text.optional(), { help: 'the address to start at', can: 'choose targets', value: 'URL' }),
  surface: setting(
    z
      .string()
      .regex(/^(browser|android|desktop)(,(browser|android|desktop))*$/, 'expected browser, android or desktop')
      .default('browser'),
    {
      help: 'where to work: browser, android or desktop, or several with commas',
      can: 'choose targets',
      value: 'NAME',
    },
  ),
  strategy: setting(z.enum(['direct', 'planned', 'code', 'auto']).default('direct'), {
    help: 'how to go about the task: direct, planned, code or auto',
    can: 'tune',
    value: 'NAME',
  }),
  modelFor: setting(z.record(z.string(), text).default({}), {
    help: 'the model for one role, such as planner or evaluator',
    can: 'use keys',
    value: 'ROLE=MODEL',
  }),
  maxSteps: setting(z.int().min(1).default(100), {
    help: 'stop after this many steps',
    can: lowerIsTighter,
    value: 'N',
  }),
  maxTime: setting(z.number().positive().max(MAX_SECONDS).default(3600), {
    help: 'stop after this many seconds',
    can: lowerIsTighter,
    value: 'SECONDS',
  }),
  maxTokens: setting(z.int().min(1).optional(), {
    help: 'stop once this many tokens are spent',
    can: lowerIsTighter,
    value: 'N',
  }),
  maxCost: setting(z.number().positive().optional(), {
    help: 'stop once this many US dollars are spent',
    can: lowerIsTighter,
    value: 'USD',
  }),
  maxCalls: setting(z.int().min(1).max(50).default(5), {
    help: 'the most calls in one reply',
    can: 'tune',
    value: 'N',
  }),
  without: setting(list, { help: 'take a call out of prompt and grammar', can: moreIsTighter, value: 'CALL' }),
  vision: setting(z.enum(['auto', 'on', 'off']).default('auto'), {
    help: 'show the model a marked screenshot: on, off, or auto for when the text says too little',
    can: (own, asked) => (own === 'off' ? own : asked),
    value: 'WHEN',
  }),
  coordinates: setting(z.enum(['pixels', '0-1000']).optional(), {
    help: "how the grounding model gives a point: pixels or 0-1000 (default: by the model's name)",
    can: 'tune',
    value: 'KIND',
  }),
  record: setting(z.boolean().default(false), {
    help: 'keep a screenshot of each step, console errors and failed requests',
    can: 'tune',
  }),
  scriptWait: setting(z.number().min(0).max(600).default(5), {
    help: 'how long a script waits for a control or a text to appear',
    can: 'tune',
    value: 'SECONDS',
  }),
  keepCookies: setting(z.boolean().default(true), {
    help: "keep a run's cookies and storage on disk until it is done, for resume",
    can: offIsTighter,
  }),
  session: setting(storeName.optional(), {
    help: 'continue the conversation of this name',
    can: 'use stores',
    value: 'NAME',
  }),
  experiment: setting(storeName.optional(), {
    help: 'take part in this live experiment',
    can: 'use stores',
    value: 'NAME',
  }),
  subject: setting(text.optional(), {
    help: "who the run is for, which decides the experiment's variant",
    can: 'use stores',
    value: 'ID',
  }),
  takeover: setting(z.boolean().default(true), { help: 'let the agent ask you questions', can: 'tune' }),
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
  confirmWords: setting(list, {
    help: 'ask you before a control named with this word is used',
    can: moreIsTighter,
    value: 'WORD',
  }),
};

export const promptSettings = {
  prompts: setting(list, {
    help: 'a folder of prompt overrides; the first given wins',
    can: 'add prompts',
    value: 'DIR',
    path: true,
  }),
  profile: setting(list, {
    help: 'a prompt profile, by name or folder; the first given wins (default: small for an embedded model)',
    can: 'add profiles',
    value: 'NAME',
  }),
  note: setting(text.optional(), { help: 'extra guidance for the agent', can: 'tune', value: 'TEXT' }),
  language: setting(text.optional(), { help: "the answer's language", can: 'tune', value: 'NAME' }),
  thought: setting(z.enum(['optional', 'required', 'none']).default('optional'), {
    help: "whether the embedded model's reply has a thought",
    can: 'tune',
    value: 'RULE',
  }),
  explore: setting(z.boolean().default(false), {
    help: 'on a web site, let code search, fill in and check, and ask the embedded model small things (on under small)',
    can: 'tune',
  }),
  requireEvidence: setting(z.boolean().default(false), {
    help: 'refuse a done that was not seen, and a send or a deletion that the task does not ask for (on under small)',
    can: onIsTighter,
  }),
  guide: setting(z.boolean().default(false), {
    help: 'lead a small model: controls go by name, and the likely next call is named (on under small)',
    can: 'tune',
  }),
};
