/** Turns texts into vectors, so that those alike in meaning lie close together. */
export interface Embedder {
  /** Vectors can be compared only if they were made under the same name. */
  readonly name: string;
  /** One vector for each text, in order. Throws an `ErrandError` if the model fails. */
  embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]>;
}
