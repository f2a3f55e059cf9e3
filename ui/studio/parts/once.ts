/** A click handler that passes over a double click's second half, which may land on what the first put in its place. */
export const once =
  (work: () => unknown) =>
  ({ detail }: MouseEvent): void =>
    void (detail <= 1 && work());
