import { advice } from './advice.ts';
import { behaviour } from './behaviour.ts';
import { caution } from './caution.ts';
import { collecting } from './collecting.ts';
import { confirmation } from './confirmation.ts';
import { contradiction } from './contradiction.ts';
import { conversation } from './conversation.ts';
import { customActions } from './custom-actions.ts';
import { customRoles } from './custom-roles.ts';
import { editText } from './edit-text.ts';
import { experiment } from './experiment.ts';
import type { FeatureDefinition } from './feature-host.ts';
import { keptState } from './kept-state.ts';
import { knowledge } from './knowledge.ts';
import { memory } from './memory.ts';
import { notes } from './notes.ts';
import { readOnly } from './read-only.ts';
import { recording } from './recording.ts';
import { reflection } from './reflection.ts';
import { scripter } from './scripter.ts';
import { secrets } from './secrets.ts';
import { structuredAnswer } from './structured-answer.ts';
import { takeover } from './takeover.ts';
import { instruments, mcpTools, webSearch } from './tools.ts';
import { verification } from './verification.ts';
import { vision } from './vision.ts';

/** In the order in which their hooks run. */
export const FEATURES: FeatureDefinition[] = [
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
  structuredAnswer,
  webSearch,
  instruments,
  mcpTools,
  customActions,
  contradiction,
  customRoles,
  caution,
  verification,
  reflection,
  conversation,
  vision,
  recording,
  keptState,
  experiment,
];
