import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { MISUSE_RULES } from '../../src/rules/misuse-rules';
import { scan } from '../request/scan';

const manual = readFileSync('docs/rules.md', 'utf8');
const dependencies = { bullmq: '5.60.0', 'pg-boss': '10.3.2', inngest: '3.40.0', amqplib: '0.10.8' };

for (const { id } of MISUSE_RULES)
  test(`the manual's wrong example of ${id} is found, and its right one is not`, () => {
    const example = new RegExp(`^### ${id}\\n[^]*?\`\`\`ts\\n([^]*?)\`\`\``, 'm').exec(manual)?.[1] ?? '';
    const [prelude = '', wrong = '', right = ''] = example.split(/^\/\/ (?:Wrong|Right)\n/m);
    const reportOf = (ending: string) => scan(`${prelude}${ending}\n//- package.json\n${JSON.stringify({ dependencies })}\n`);
    const severities = (ending: string) => reportOf(ending).findings.flatMap(({ rule, severity }) => (rule === id ? severity : []));
    const stated = new RegExp(`^### ${id}\\n[^]*?^\\*\\*(\\w+)`, 'm').exec(manual)?.[1]?.toLowerCase();
    assert.deepEqual([...new Set(severities(wrong))], [stated]);
    assert.notEqual(reportOf(right).chains.length, 0);
    assert.deepEqual(severities(right), []);
  });
