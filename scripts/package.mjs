import { join } from 'node:path';
import { installIfNeeded, root } from './install.mjs';

installIfNeeded();
const { build } = await import('./build/targets.mjs');
const { writeVsix } = await import('./build/vsix.mjs');
if (!(await build())) process.exit(1);
await writeVsix(join(root, 'jobtrail.vsix'));
