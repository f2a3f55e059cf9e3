export const LIMITS = {
  /** Python's heap. */
  heapBytes: 256 * 2 ** 20,
  /** The whole process, files in memory included. */
  processBytes: 768 * 2 ** 20,
  /** What one cell may print; the middle of more is dropped. */
  outputCharacters: 8000,
  /** One message from the child: a call's arguments, or the files that a cell wrote, in Base64. */
  messageBytes: 48 * 2 ** 20,
};

/** The child's exit code when it has outgrown `processBytes`. */
export const OUT_OF_MEMORY = 42;
