export { ChatTokenizer } from '../../src/models/embedded/chat-tokenizer.ts';
export { openModel } from '../../src/models/open-model.ts';
export { modelSource } from '../../src/models/store/model-source.ts';
export { obtainModel } from '../../src/models/store/obtain-model.ts';
