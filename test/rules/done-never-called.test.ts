import { test } from 'node:test';
import { assertFindings } from '../worker/scan';

const check = (fixture: string) => assertFindings('done-never-called', fixture);
const bull = (handler: string, isWrong = false) => `
  //- app.js
  const Queue = require('bull');
  const work = require('some-work');
  new Queue('work').process(${handler}); ${isWrong ? '/*warning*/' : ''}`;

test('an async handler that never calls it', () => {
  check(bull('async (job, done) => { await work(); }', true));
});

test('a catch that does not call it', () => {
  check(bull('async (job, done) => { try { await work(); done(); } catch (error) { console.error(error); } }', true));
});

test('a rejection that does not call it', () => {
  check(bull('(job, done) => { work().then(() => done()).catch(console.error); }', true));
});

test('an early return inside a callback', () => {
  check(bull('(job, done) => { work((error) => { if (error) return; done(); }); }', true));
});

test('a switch with no default', () => {
  check(bull('(job, done) => { switch (job.attemptsMade) { case 1: done(); } }', true));
});

test('both branches call it', () => {
  check(bull('(job, done) => { if (job.data.a) { done(); return; } else work(done); }'));
});

test('try and catch both call it', () => {
  check(bull('async (job, done) => { try { if (job.data.a) return done(); await work(); done(); } catch (error) { done(error); } }'));
});

test('finally calls it', () => {
  check(bull('async (job, done) => { try { if (job.data.a) return; await work(); } finally { done(); } }'));
});

test('a chain calls it either way', () => {
  check(bull('(job, done) => { work().then(() => done(), done); }'));
});

test('a stream calls it when it ends', () => {
  check(bull(`(job, done) => { work().on('data', (row) => { if (!row) return; }).on('end', () => done()).on('error', done); }`));
});

test('a handler with no callback', () => {
  check(bull('async (job) => { await work(); }'));
});

test('a helper is handed done', () => {
  check(`
    //- app.ts
    import Queue from 'bull';
    function send(data, callback) { if (!data.to) return; deliver(data, callback); }
    new Queue('work').process((job, done) => send(job.data, done)); /*warning*/`);
  check(`
    //- app.ts
    import Queue from 'bull';
    function send(data, callback) { if (!data.to) return callback(); deliver(data, callback); }
    new Queue('work').process((job, done) => send(job.data, done)); `);
});

test('the catch asks whether it has an Error', () => {
  check(bull(`async (job, done) => { try { await work(); done(); } catch (error) { if (error instanceof Error) done(error); } }`));
});
