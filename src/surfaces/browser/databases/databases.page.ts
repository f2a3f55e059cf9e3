import type { Database } from './schema.ts';
import { decode, encode } from './stored-value.ts';

/** `leftOut` counts the records that hold a key which may not leave the browser. */
export interface Copied {
  origin: string;
  databases: Database[];
  leftOut: number;
}

const resultOf = <Result>(request: IDBRequest<Result>): Promise<Result> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const keyPathsOf = ({ keyPath }: IDBObjectStore | IDBIndex) =>
  Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath };

async function readStore(store: IDBObjectStore, copied: Copied): Promise<Database['stores'][number]> {
  const indexes = Array.from(store.indexNames, (name) => {
    const index = store.index(name);
    return { name, ...keyPathsOf(index), multiEntry: index.multiEntry, unique: index.unique };
  });
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  const records = [];
  for (const [at, value] of values.entries()) {
    const keyEncoded = store.keyPath === null ? await encode(keys[at]) : undefined;
    const valueEncoded = await encode(value).catch(() => undefined);
    if (valueEncoded === undefined) copied.leftOut++;
    else records.push({ keyEncoded, valueEncoded });
  }
  return { name: store.name, autoIncrement: store.autoIncrement, ...keyPathsOf(store), indexes, records };
}

async function read(): Promise<string> {
  const copied: Copied = { origin, databases: [], leftOut: 0 };
  for (const { name = '' } of origin.startsWith('http') ? await indexedDB.databases() : []) {
    const database = await resultOf(indexedDB.open(name));
    try {
      const stores = Array.from(database.objectStoreNames, (store) => database.transaction(store).objectStore(store));
      const read = await Promise.all(stores.map((store) => readStore(store, copied)));
      copied.databases.push({ name, version: database.version, stores: read });
    } finally {
      database.close();
    }
  }
  return JSON.stringify(copied);
}

async function writeDatabase({ name, version, stores }: Database): Promise<void> {
  // A transaction ends at the first wait, so the values are made before it begins.
  const decoded = stores.map(async ({ records, ...store }) => {
    const pairs = records.map(async ({ key, keyEncoded, value, valueEncoded }) => ({
      key: (keyEncoded === undefined ? key : await decode(keyEncoded)) as IDBValidKey | undefined,
      value: valueEncoded === undefined ? value : await decode(valueEncoded),
    }));
    return { ...store, records: await Promise.all(pairs) };
  });
  const ready = await Promise.all(decoded);
  await resultOf(indexedDB.deleteDatabase(name));
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const { name, autoIncrement, keyPath, keyPathArray, indexes, records } of ready) {
      const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
      for (const { key, value } of records) store.put(value, key);
    }
  };
  (await resultOf(opening)).close();
}

async function write(databases: Database[]): Promise<void> {
  for (const database of databases) await writeDatabase(database);
}

Object.assign(globalThis, { errandDatabases: { read, write } });
