/** Things that are costly to start, made once for each key and closed together. */
export class Pool<Item extends { close?(): Promise<void> }> {
  private readonly items = new Map<string, Promise<Item>>();

  get(key: unknown, make: () => Promise<Item>): Promise<Item> {
    const name = JSON.stringify(key);
    let item = this.items.get(name);
    if (!item) {
      item = make();
      this.items.set(name, item);
      item.catch(() => this.items.delete(name));
    }
    return item;
  }

  async close(): Promise<void> {
    const items = [...this.items.values()];
    this.items.clear();
    await Promise.allSettled(items.map(async (item) => (await item).close?.()));
  }
}
