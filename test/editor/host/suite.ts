// This runs inside the extension host, where node:test cannot report.
import { renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 45_000;
const tests = [];

export function test(name: string, body: () => Promise<void>) {
  tests.push({ name, body });
}

/** Repeats the assertions until they hold, for what the editor does in its own time. */
export async function eventually<T>(assertions: () => T | Promise<T>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(100)) {
    try {
      return await assertions();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export async function run() {
  const results = [];
  for (const { name, body } of tests)
    results.push({
      name,
      error: await body().then(
        () => undefined,
        (error) => String(error?.stack ?? error),
      ),
    });
  const file = process.env.JOBTRAIL_TEST_RESULTS;
  writeFileSync(`${file}.part`, JSON.stringify(results));
  renameSync(`${file}.part`, file);
}
