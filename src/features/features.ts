import { behaviour } from './behaviour.ts';
import { confirmation } from './confirmation.ts';
import { conversation } from './conversation.ts';
import type { FeatureDefinition } from './feature-host.ts';
import { recording } from './recording.ts';
import { secrets } from './secrets.ts';
import { takeover } from './takeover.ts';

/** In the order in which their hooks run. */
export const FEATURES: FeatureDefinition[] = [secrets, confirmation, takeover, behaviour, conversation, recording];
