export { findPlaces } from '../../src/config/places.ts';
export { openEmbeddings } from '../../src/extensions/common/open-embeddings.ts';
export { withKnowledge } from '../../src/extensions/knowledge/knowledge.ts';
export { addKnowledge, listKnowledge, searchKnowledge } from '../../src/extensions/knowledge/manage-knowledge.ts';
export { Store } from '../../src/retrieval/store.ts';
export { settingsSchema } from '../../src/runtime/settings.ts';
