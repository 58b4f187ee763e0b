// Usage: node scripts/build.mjs [TARGET...], where a target is cli, extension, thread, panel or schema. The default is all of them.
import { installIfNeeded } from './install.mjs';

installIfNeeded();
const { build } = await import('./build/targets.mjs');
if (!(await build(process.argv.slice(2)))) process.exit(1);
