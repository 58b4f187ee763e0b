/** A node:test reporter that lists the skipped tests with their reasons. In CI, where everything is installed, a skip fails the run. */
export default async function* reportSkips(events) {
  const skipped = [];
  for await (const { type, data } of events) {
    if (type === 'test:pass' && data.skip) skipped.push(`  ${data.name}${data.skip === true ? '' : `: ${data.skip}`}\n`);
  }
  if (skipped.length === 0) return;
  yield `\nSkipped:\n${skipped.join('')}`;
  if (['', 'false', '0'].includes(process.env.CI ?? '')) return;
  yield 'A skipped test is a failure in CI.\n';
  process.exitCode = 1;
}
