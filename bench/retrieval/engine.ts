export { findPlaces } from '../../src/config/places.ts';
export { settingsSchema } from '../../src/config/settings.ts';
export { addKnowledge, listKnowledge, searchKnowledge } from '../../src/features/memory/manage-knowledge.ts';
export { openMeaning } from '../../src/features/memory/open-meaning.ts';
export { withKnowledge } from '../../src/memory/knowledge.ts';
export { Store } from '../../src/memory/store/store.ts';
