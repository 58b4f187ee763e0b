import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

export const codeServer = process.env.JOBTRAIL_CODE_SERVER ?? onPath('code-server');
export const chromium = process.env.JOBTRAIL_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');

/** The `skip` option of a test that drives the editor in a browser. */
export const noBrowserEditor =
  !(codeServer && chromium) && 'needs code-server and Chromium, on the PATH or named by JOBTRAIL_CODE_SERVER and JOBTRAIL_CHROMIUM';
