import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, scan } from './scan';

const chainOf = (body: string, files = '') => chainIn(application(body, { files }));

/** Each effect's kind, with `?` where it is possible, `~` where it is a guess and `!` where it follows a failure; then what is not followed. */
function rowsOf(body: string, files = '') {
  const { effects, notFollowed = [] } = chainOf(body, files);
  return [
    ...effects.map(({ kind, possible, guess, onFailure }) => `${kind}${possible ? '?' : ''}${guess ? '~' : ''}${onFailure ? '!' : ''}`),
    ...notFollowed.map(({ name }) => name),
  ];
}

const NEST = `import { Injectable } from '@nestjs/common'; class Holder { sender: Sender; }`;
const SERVICE = 'await new Holder().sender.go();';

test('an emit runs the listeners of that event on that emitter', () => {
  const files = `import { EventEmitter } from 'node:events'; const [shop, other] = [new EventEmitter(), new EventEmitter()];
    shop.on('paid', () => mailer.sendMail({})); shop.on('lost', () => fetch('/')); other.on('paid', () => fs.rm('a'));`;
  assert.deepEqual(rowsOf(`shop.emit('paid');`, files), ['email?']);
  assert.deepEqual(rowsOf(`shop.emit('unheard');`, files), ['shop.emit']);
});

test('NestJS events and commands run their handlers', () => {
  const files = `${NEST} import { EventEmitter2, OnEvent } from '@nestjs/event-emitter'; import { CommandBus, CommandHandler } from '@nestjs/cqrs';
    class Bill {} class Erase {}
    @Injectable() class Sender {
      constructor(private events: EventEmitter2, private bus: CommandBus) {}
      async go() { this.events.emit('paid'); await this.bus.execute(new Bill()); }
    }
    @Injectable() class Listener { @OnEvent('paid') async paid() { await mailer.sendMail({}); } @OnEvent('lost') async lost() { await fetch('/'); } }
    @CommandHandler(Bill) class Biller { async execute() { await stripe.charges.create({}); } }
    @CommandHandler(Erase) class Eraser { async execute() { await fs.rm('a'); } }`;
  assert.deepEqual(rowsOf(SERVICE, files), ['email?', 'payment']);
});

test('a listener on the process or a connection is no part of the job, and one for a stream’s error follows a failure', () => {
  assert.deepEqual(rowsOf(`pool.on('error', () => mailer.sendMail({})); process.once('SIGTERM', () => fetch('/'));`), []);
  assert.deepEqual(rowsOf(`job.data.stream.on('end', () => fetch('/')).on('error', () => mailer.sendMail({}));`), ['http', 'email!']);
});

test('a DataLoader runs the function that it was made with', () => {
  const files = `import DataLoader from 'dataloader'; const users = new DataLoader((ids) => pool.query('select * from users'));`;
  assert.deepEqual(rowsOf('await users.load(1);', files), ['database']);
});

test('an object out of a container’s tables is what its getter declares', () => {
  const files = `${NEST} import { ModulesContainer } from '@nestjs/core';
    interface Channel { post(): Promise<void>; close(): void }
    class Mail implements Omit<Channel, 'close'> { async post() { await mailer.sendMail({}); } }
    @Injectable() class Sender {
      constructor(private modules: ModulesContainer) {}
      channel(): Channel { return this.modules.get('a').providers.get('b').instance; }
      async go() { const channel = this.channel(); return channel.post(); }
    }`;
  assert.deepEqual(rowsOf(SERVICE, files), ['email']);
});

test('a record that an ORM loads has the methods of its declared class', () => {
  const files = `import { Model } from 'objection';
    class Buyer extends Model { async thank() { await mailer.sendMail({}); } }
    class Order extends Model { async buyer(): Promise<Buyer> { return await this.$relatedQuery('buyer'); } }`;
  const body = 'const order = await Order.query().findById(1); const buyer = await order.buyer(); await buyer.thank();';
  assert.deepEqual(rowsOf(body, files), ['database', 'database', 'email']);
});

test('a model that cannot be followed is taken for one of the ORM in use', () => {
  const body = 'await registry.Order.findByPk(1);';
  assert.deepEqual(rowsOf(body, `import 'sequelize';`), ['database~']);
  assert.deepEqual(rowsOf(body), ['registry.Order.findByPk']);
});

test('an unknown client that is made with a key is guessed to call a service, and stays not followed', () => {
  const made = (options: string) => `import { Parcels } from 'parcel-sdk'; const parcels = new Parcels(${options});`;
  assert.deepEqual(rowsOf('await parcels.book({});', made(`{ apiKey: 'k' }`)), ['http~', 'parcels.book']);
  assert.deepEqual(rowsOf('await parcels.book({});', made('{ size: 1 }')), ['parcels.book']);
});

test('a lost call is listed where a promise of it is gathered or let go, or nothing takes its result', () => {
  const body =
    'await Promise.all([shop.one()]); void shop.two(); shop.three(1, () => {}); shop.four(); shop.set(1, 2); const five = shop.five();';
  assert.deepEqual(rowsOf(body), ['shop.one', 'shop.two', 'shop.three', 'shop.four']);
});

test('the drivers that a variable’s default does not pick are marked as not followed', () => {
  const files = `const drivers = { disk: { put: () => fs.writeFile('a', '') }, web: { put: () => fetch('/') } };
    const driver = drivers[process.env.STORE ?? 'disk'];`;
  assert.deepEqual(rowsOf('await driver.put();', files), ['file', 'driver.put']);
});

test('an idle branch of a match on a variable is an exit, and no branch is sure', () => {
  const { exits, config } = chainOf(
    `await match(process.env.MAIL_MODE).with('smtp', () => mailer.sendMail({ from: process.env.MAIL_FROM })).otherwise(() => {});`,
    `import { match } from 'ts-pattern';`,
  );
  assert.deepEqual(
    exits.map(({ condition, env, byDefault }) => [condition, env, byDefault]),
    [[`process.env.MAIL_MODE !== 'smtp'`, ['MAIL_MODE'], true]],
  );
  assert.equal(config.find(({ name }) => name === 'MAIL_FROM').required, false);
});

for (const [orm, files] of [
  ['Sequelize', `import { Sequelize } from 'sequelize'; const Note = new Sequelize().define('note', {}); Note.announce = SEND;`],
  [
    'Mongoose',
    `import mongoose from 'mongoose'; const schema = new mongoose.Schema({}); schema.static('announce', SEND); const Note = mongoose.model('note', schema);`,
  ],
  ['TypeORM', `import { DataSource } from 'typeorm'; const Note = new DataSource({}).getRepository('note').extend({ announce: SEND });`],
]) {
  test(`a function that is added to a model of ${orm} is followed`, () => {
    assert.deepEqual(rowsOf('await Note.announce();', files.replace('SEND', '() => mailer.sendMail({})')), ['email']);
  });
}

test('the tasks in a list or table of the package async run', () => {
  const files = `import async from 'async'; function greet(done) { mailer.sendMail({}, done); }`;
  assert.deepEqual(rowsOf(`async.waterfall([() => fetch('/')]); async.series({ greet });`, files), ['http', 'email']);
});

test('an HTTP client is one inside a package’s wrapper, and under its older home', () => {
  const wrapped = `import axios from 'axios'; import limited from 'axios-rate-limit'; const api = limited(axios.create(), {});`;
  assert.deepEqual(rowsOf(`await api.post('/');`, wrapped), ['http']);
  const older = `${NEST} import { HttpService } from '@nestjs/common';
    class Sender { constructor(private api: HttpService) {} async go() { await this.api.post('/').toPromise(); } }`;
  assert.deepEqual(rowsOf(SERVICE, older), ['http']);
});

test('a lost call with a particular name is guessed to run the only method that has it', () => {
  const method = (owner: string) =>
    `class ${owner} { async sendWelcomeMail() { await mailer.sendMail({}); } async greet() { await fetch('/'); } }`;
  const rows = (files: string) => scan(application('await someone.sendWelcomeMail(); await someone.greet();', { files })).chains[0];
  const { effects, notFollowed } = rows(method('Member'));
  assert.deepEqual(
    effects.map(({ kind, possible, guess }) => [kind, possible, guess?.id]),
    [['email', true, 'unique-method']],
  );
  assert.equal(notFollowed.length, 2);
  assert.deepEqual(rows(`${method('Member')} ${method('Guest')}`).effects, []);
});

test('classes that fill a field from their own interface are read within the limits', () => {
  const records = ['A', 'B', 'C'].map(
    (name) => `class ${name} implements Row { url: string; constructor(given: Row) { this.url = given.url; } }`,
  );
  const files = `interface Row { url: string } ${records.join(' ')}
    class Sender { row: Row; async go() { await fetch(this.row.url); } }`;
  assert.deepEqual(scan(application('await new Sender().go();', { files })).skipped, []);
});

test('a closure that a function makes for an awaited call runs in that call', () => {
  const files = `const onRow = (to) => (row) => mailer.sendMail({ to, row });
    async function eachRow(file, handle) { await handle(file); }`;
  assert.deepEqual(rowsOf(`await eachRow('a.csv', onRow('me'));`, files), ['email']);
});
