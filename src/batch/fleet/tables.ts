export const TABLES_VERSION = 1;

/**
 * A row stays only until its result has been collected. Its `owner` is the one attempt that may write to it.
 * JSON is kept as text, since `jsonb` refuses some strings that pages hold.
 */
export const TABLES = `
DO $$ BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('errand'));
  IF to_regclass('errand.format') IS NOT NULL THEN RETURN; END IF;
  CREATE SCHEMA IF NOT EXISTS errand;
  CREATE TABLE errand.format AS SELECT ${TABLES_VERSION} AS version;
  CREATE TABLE errand.batches (
    id text PRIMARY KEY,
    submitted timestamptz NOT NULL DEFAULT now(),
    digest text NOT NULL,
    parcel text NOT NULL,
    halted boolean NOT NULL DEFAULT false,
    fault text,
    spent float8 NOT NULL DEFAULT 0,
    next_row timestamptz,
    next_call timestamptz
  );
  CREATE TABLE errand.rows (
    batch text REFERENCES errand.batches ON DELETE CASCADE,
    key text,
    inputs text NOT NULL,
    owner text,
    attempts int NOT NULL DEFAULT 0,
    result text,
    PRIMARY KEY (batch, key)
  );
  CREATE INDEX ON errand.rows (batch) WHERE result IS NOT NULL;
  CREATE TABLE errand.journals (
    batch text,
    key text,
    part int,
    lines text NOT NULL,
    PRIMARY KEY (batch, key, part),
    FOREIGN KEY (batch, key) REFERENCES errand.rows ON DELETE CASCADE
  );
END $$`;
