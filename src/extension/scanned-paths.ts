import { isGitState } from '../workspace/file-kinds';

const NEVER_SCANNED = /(^|\/)(node_modules|\.git|\.jobtrail\/notes)(\/|$)/;
const NEVER_READ = /\.(mdx?|txt|log|map|tsbuildinfo|html|s?css|less|svg|png|jpe?g|gif|webp|ico|woff2?|pdf|sqlite|db|tmp|swp)$/i;

/** False for the paths that change all the time and can never change a report, so that they start no scan. */
export function mattersToScan(path: string): boolean {
  return isGitState(path) || (!NEVER_SCANNED.test(path) && !NEVER_READ.test(path));
}
