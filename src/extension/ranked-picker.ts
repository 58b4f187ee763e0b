import * as vscode from 'vscode';

/** A quick pick whose items are searched for and ranked by `search`, so that Enter takes the first of them. */
export function pickRanked<Item extends vscode.QuickPickItem>(
  placeholder: string,
  search: (query: string) => Item[],
): Promise<Item | undefined> {
  const picker = vscode.window.createQuickPick<Item>();
  const offer = (query: string): void => {
    picker.items = search(query).map((item) => ({ ...item, alwaysShow: true }));
  };
  // The editor would sort by how well each label matches. Its typings leave out the switch for that.
  Object.assign(picker, { placeholder, matchOnDescription: true, matchOnDetail: true, sortByLabel: false });
  picker.onDidChangeValue(offer);
  offer('');
  return new Promise<Item | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}
