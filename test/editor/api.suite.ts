import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { eventually, test } from './host/suite';

export { run } from './host/suite';

const command = vscode.commands.executeCommand<never>;
const uriOf = (file) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, '..', file);
const where = (uri, range) => `${uri.path.split('/').slice(-2).join('/')}:${range.start.line + 1}`;
const problemsIn = (file) => vscode.languages.getDiagnostics(uriOf(file)).filter(({ source }) => source === 'Jobtrail');

/** Opens the file with the cursor inside the first `text`. */
async function at(file, text): Promise<[vscode.Uri, vscode.Position]> {
  const editor = await vscode.window.showTextDocument(uriOf(file), { preview: false });
  const offset = editor.document.getText().indexOf(text);
  assert.notEqual(offset, -1, `${file} holds ${text}`);
  const position = editor.document.positionAt(offset + 1);
  editor.selection = new vscode.Selection(position, position);
  return [editor.document.uri, position];
}

async function definitions(file, text) {
  const found = await command('vscode.executeDefinitionProvider', ...(await at(file, text)));
  return found.map((link) => where(link.targetUri ?? link.uri, link.targetRange ?? link.range));
}

async function hover(file, text) {
  return (await command('vscode.executeHoverProvider', ...(await at(file, text))))
    .flatMap(({ contents }) => contents.map(({ value }) => value))
    .join('\n');
}

async function lenses(file) {
  await vscode.workspace.openTextDocument(uriOf(file));
  return (await command('vscode.executeCodeLensProvider', uriOf(file))).map((lens) => lens.command?.title);
}

/** Runs the quick fix with this title, giving the answer that it would otherwise ask for, and returns the file's text. */
async function quickFix(file, text, title, answer) {
  const fix = await eventually(async () => {
    const [uri, position] = await at(file, text);
    const fixes = await command('vscode.executeCodeActionProvider', uri, new vscode.Range(position, position), 'quickfix');
    return fixes.find((candidate) => title.test(candidate.title)) ?? assert.fail(`no quick fix like ${title}`);
  });
  await command(fix.command.command, ...fix.command.arguments, answer);
  return vscode.window.activeTextEditor.document.getText();
}

async function revert(file) {
  await vscode.window.showTextDocument(uriOf(file));
  await command('workbench.action.files.revert');
}

test('the extension starts and scans both folders', async () => {
  const { session } = await vscode.extensions.getExtension('jobtrail.jobtrail').activate();
  assert.deepEqual(
    (await session.settled()).chains.map(({ id }) => id),
    ['bullmq:mail/welcome'],
  );
});

test('every command in the manifest is registered', async () => {
  const registered = await vscode.commands.getCommands();
  const { commands } = vscode.extensions.getExtension('jobtrail.jobtrail').packageJSON.contributes;
  assert.deepEqual(
    commands.map((entry) => entry.command).filter((name) => !registered.includes(name)),
    [],
  );
});

test('Go to Definition leads from the call and from the job name to the handler', async () => {
  assert.deepEqual(await definitions('api/signup.ts', 'add('), ['worker/welcome.ts:3']);
  assert.deepEqual(await definitions('api/signup.ts', "welcome'"), ['worker/welcome.ts:3']);
});

test('Go to Definition on other identifiers of the call is untouched', async () => {
  await eventually(async () => assert.deepEqual(await definitions('api/signup.ts', 'mail.add'), ['api/queues.ts:3']));
  assert.deepEqual(await definitions('api/signup.ts', 'userId }'), ['api/signup.ts:3']);
});

test('the call of a function that enqueues has the jump, beside its own definition', async () => {
  assert.deepEqual((await definitions('api/signup.ts', 'queueWelcome(userId);')).sort(), ['api/signup.ts:3', 'worker/welcome.ts:3']);
});

test('Find References on the handler includes its producer', async () => {
  const found = await command('vscode.executeReferenceProvider', ...(await at('worker/welcome.ts', 'sendWelcome')));
  assert.ok(found.some(({ uri, range }) => where(uri, range) === 'api/signup.ts:4'));
});

test('the jump command goes there and back', async () => {
  const cursor = () => where(vscode.window.activeTextEditor.document.uri, vscode.window.activeTextEditor.selection);
  await at('api/signup.ts', 'userId }');
  await command('jobtrail.jump');
  await eventually(() => assert.equal(cursor(), 'worker/welcome.ts:3'));
  await at('worker/welcome.ts', 'trim');
  await command('jobtrail.jump');
  await eventually(() => assert.equal(cursor(), 'api/signup.ts:4'));
});

test('both ends have a CodeLens, and the hover gives the policy', async () => {
  assert.ok((await lenses('api/signup.ts')).includes('→ sendWelcome · 3 attempts'));
  assert.ok((await lenses('worker/welcome.ts')).includes('← 1 producer · mail / welcome'));
  assert.match(await hover('api/signup.ts', 'add('), /3 tries, waiting 1 and 2 s \(queue default\)/);
});

test('an unsaved edit is followed, and so is its undoing', async () => {
  const [uri, position] = await at('api/queues.ts', ' 3,');
  const edit = new vscode.WorkspaceEdit();
  edit.insert(uri, position, '1');
  await vscode.workspace.applyEdit(edit);
  await eventually(async () => assert.ok((await lenses('api/signup.ts')).includes('→ sendWelcome · 13 attempts')));
  await revert('api/queues.ts');
  await eventually(async () => assert.ok((await lenses('api/signup.ts')).includes('→ sendWelcome · 3 attempts')));
});

test('a file that appears on the disk or goes is followed', async () => {
  const path = uriOf('api/invite.ts').fsPath;
  writeFileSync(path, "import { mail } from './queues';\n\nexport const invite = () => mail.add('welcome', { address: 'a' });\n");
  await eventually(async () => assert.match((await lenses('worker/welcome.ts')).join(), /← 2 producers/));
  rmSync(path);
  await eventually(async () => assert.match((await lenses('worker/welcome.ts')).join(), /← 1 producer/));
});

test('a finding is a problem with its other end, and a quick fix ignores it', async () => {
  const missingField = () => problemsIn('api/signup.ts').find(({ code }) => code === 'payload-field-missing');
  const problem = await eventually(() => missingField() ?? assert.fail('no problem is shown'));
  assert.ok(problem.relatedInformation.some(({ location }) => where(location.uri, location.range) === 'worker/welcome.ts:4'));
  const text = await quickFix('api/signup.ts', 'add(', /Ignore payload-field-missing/, 'added by a proxy');
  assert.match(text, /^ {2}\/\/ jobtrail-ignore payload-field-missing added by a proxy\n {2}await mail\.add/m);
  await eventually(() => assert.equal(missingField(), undefined));
  await revert('api/signup.ts');
});

test('info stays out of the Problems panel until the setting asks for it', async () => {
  const infos = () =>
    vscode.languages
      .getDiagnostics()
      .flatMap(([, all]) => all)
      .filter(({ source, severity }) => source === 'Jobtrail' && severity === vscode.DiagnosticSeverity.Information);
  assert.deepEqual(infos(), []);
  await vscode.workspace.getConfiguration('jobtrail').update('problems.showInfo', true, true);
  await eventually(() => assert.notDeepEqual(infos(), []));
});

test('a quick fix settles an unresolved site', async () => {
  const text = await quickFix('api/admin.ts', 'add(', /@enqueues/, 'mail/welcome');
  assert.match(text, /^ {2}\/\/ @enqueues mail\/welcome\n {2}await new Queue/m);
  await eventually(async () => assert.match((await lenses('worker/welcome.ts')).join(), /← 2 producers/));
  await revert('api/admin.ts');
});

test('a quick fix marks a variable as worker-only, in an env file or in code', async () => {
  assert.match(await quickFix('worker/.env', 'MAIL_URL', /@worker-only/, 'firewalled'), /^# @worker-only MAIL_URL firewalled\nMAIL_URL=/);
  await revert('worker/.env');
  assert.match(
    await quickFix('worker/welcome.ts', 'MAIL_URL', /@worker-only/, 'firewalled'),
    /\/\/ @worker-only MAIL_URL firewalled\n {2}await fetch/,
  );
  await eventually(async () => assert.match(await hover('worker/welcome.ts', 'MAIL_URL!'), /for the worker only.*\nfirewalled/));
  await revert('worker/welcome.ts');
});

test('the language setting takes effect at once', async () => {
  await vscode.workspace.getConfiguration('jobtrail').update('language', 'zh-CN', true);
  await eventually(async () => assert.ok((await lenses('api/signup.ts')).includes('→ sendWelcome · 尝试 3 次')));
});
