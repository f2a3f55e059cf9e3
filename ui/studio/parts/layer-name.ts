/** A layer as the screens call it. The server names a folder of prompts by the flag that gave it. */
export const layerName = (name: string): string => (name === '--prompts' ? 'prompt folder' : name);
