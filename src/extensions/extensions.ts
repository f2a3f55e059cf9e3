import { advice } from './advice/extension.ts';
import { behaviour } from './behaviour/extension.ts';
import { checks } from './checks/extension.ts';
import { confirmation } from './confirm/confirmation.ts';
import { readOnly } from './confirm/read-only.ts';
import { takeover } from './confirm/takeover.ts';
import { conversation } from './conversation/extension.ts';
import { customActions } from './custom/custom-actions.ts';
import { customRoles } from './custom/custom-roles.ts';
import { collecting, collectingForClients } from './data/collecting.ts';
import { extract } from './data/extract/extension.ts';
import { structuredAnswer } from './data/structured-answer.ts';
import { debugging } from './debugging/extension.ts';
import { editText } from './edit-text/extension.ts';
import { experiment } from './experiment/extension.ts';
import { keptState } from './kept-state/extension.ts';
import { knowledge } from './knowledge/extension.ts';
import { memory } from './memory/extension.ts';
import { notes } from './notes/extension.ts';
import { recording } from './recording/extension.ts';
import { contradiction } from './review/contradiction.ts';
import { reflection } from './review/reflection.ts';
import { verification } from './review/verification.ts';
import { scripter } from './scripter/extension.ts';
import { secrets } from './secrets/extension.ts';
import { signInSaving } from './sign-in/extension.ts';
import { smallModels } from './small-models/extension.ts';
import { instruments, mcpTools, webSearch } from './tools/extension.ts';
import { vision } from './vision/extension.ts';

/** In the order in which their hooks run. */
export const EXTENSIONS = [
  secrets,
  readOnly,
  confirmation,
  takeover,
  behaviour,
  editText,
  scripter,
  notes,
  advice,
  memory,
  knowledge,
  collecting,
  collectingForClients,
  structuredAnswer,
  extract,
  checks,
  debugging,
  webSearch,
  instruments,
  mcpTools,
  customActions,
  contradiction,
  customRoles,
  smallModels,
  verification,
  reflection,
  conversation,
  vision,
  recording,
  signInSaving,
  keptState,
  experiment,
] as const;
