import { test } from 'node:test';
import { application, assertFindings } from '../worker/scan';

const SCHEMAS = `const Poster = z.object({ size: z.string() }); const Ticket = z.object({ seat: z.string() });`;
const PRINT = `await pool.query('insert into prints values (1)');`;
const check = (body: string, payload: string, mark = '') =>
  assertFindings('payload-field-missing', application(`${SCHEMAS}\n${body}`, { payload, mark }));

for (const [form, body] of Object.entries({
  'one after the other': `
    const poster = Poster.safeParse(job.data);
    if (poster.success) { ${PRINT} return; }
    const ticket = Ticket.safeParse(job.data);
    if (ticket.success) { ${PRINT} return; }`,
  'with a strict one last': `
    if (Poster.safeParse(job.data).success) { ${PRINT} return; }
    Ticket.parse(job.data); ${PRINT}`,
  'before any is asked': `
    const poster = Poster.safeParse(job.data); const ticket = Ticket.safeParse(job.data);
    if (poster.success) { ${PRINT} } else if (ticket.success) { ${PRINT} } else throw new Error('Unknown');`,
  'in one test': `
    const poster = Poster.safeParse(job.data); const ticket = Ticket.safeParse(job.data);
    if (!poster.success && !ticket.success) throw new Error('Unknown');
    ${PRINT}`,
  'in a catch': `try { Poster.parse(job.data); } catch { Ticket.parse(job.data); } ${PRINT}`,
})) {
  test(`of schemas that are tried ${form}, a payload need fit only one`, () => {
    for (const payload of ["{ size: 'A2' }", "{ seat: '4F' }"]) check(body, payload);
  });
}

test('a schema demands nothing where the work goes on without it', () => {
  check(`const { success } = Poster.safeParse(job.data); if (success) await mailer.sendMail({}); ${PRINT}`, '{ id: 1 }');
  check(`const { error } = await Poster.safeParseAsync(job.data); if (error) console.warn(error); ${PRINT}`, '{ id: 1 }');
});

test('what only a misfit reads is not needed of a payload that fits', () => {
  check(`if (Poster.safeParse(job.data).success) { ${PRINT} return; } await mailer.sendMail({ to: job.data.old.to });`, "{ size: 'A2' }");
});

for (const [form, refusal] of Object.entries({
  throws: `if (!poster.success) throw poster.error;`,
  'throws in a helper': `const refuse = () => { throw new Error('Bad'); }; if (poster.success === false) refuse();`,
  'records it and leaves': `if (poster.error) { await pool.query('insert into refused values (1)'); return; }`,
  'does nothing': `if (poster.success)`,
})) {
  test(`a schema still demands its fields where the handler ${form} without them`, () => {
    check(`const poster = Poster.safeParse(job.data); ${refusal} ${PRINT}`, '{ id: 1 }', '/*error*/');
  });
}

test('a second schema that every fitting payload meets demands its fields too', () => {
  check(
    `const poster = Poster.safeParse(job.data); if (!poster.success) return; Ticket.parse(job.data); ${PRINT}`,
    "{ size: 'A2' }",
    '/*error*/',
  );
});
