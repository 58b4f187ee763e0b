import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const HELPERS = `import { UnrecoverableError } from 'bullmq';
function ensure(holds, words, Kind = Error) { if (holds) return; const text = words ?? 'Failed'; throw new Kind(text); }
function insist(holds, words) { ensure(holds, words, UnrecoverableError); }
function needSeat(seat, flight) { if (!seat) throw new Error(\`No seat on \${flight}\`); }`;

const throwsOf = (body: string) =>
  (chainIn(application(body, { files: HELPERS })).throws ?? []).map(
    ({ name, condition, line, final }) => `${line} ${name} if ${condition}${final ? ', final' : ''}`,
  );

test('each call of an assertion helper is a throw, with its own condition, text and class', () => {
  const body = `ensure(job.data.seat, 'No seat');
    ensure(job.data.count > 0, 'Nothing to book', RangeError);
    insist(!job.data.gone, 'The flight is gone');
    try { ensure(job.data.meal, 'No meal'); } catch {}`;
  assert.deepEqual(throwsOf(body), [
    '3 Error: No seat if !job.data.seat',
    '4 RangeError: Nothing to book if !(job.data.count > 0)',
    '5 UnrecoverableError: The flight is gone if job.data.gone, final',
  ]);
});

test('a check with words of its own is shown where it throws', () => {
  assert.deepEqual(throwsOf('needSeat(job.data.seat, job.data.flight);'), ['8 Error: No seat on … if !seat']);
});
