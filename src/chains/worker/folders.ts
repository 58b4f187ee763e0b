import { posix } from 'node:path';
import { each, evaluate, memberOf, patternOf, type Flow, type Frame, type Values } from '../../flow';
import { publicCallName } from '../../syntax/public-names';

/** What is known of a path's start, relative to `file`'s package where it is inside the workspace. */
export function folderOf(flow: Flow, values: Values, file: string): string | undefined {
  const [pattern = ''] = values.map(patternOf).filter((text) => !text.startsWith('*'));
  const home = flow.workspace.packageOf(file);
  return (
    posix
      .normalize(pattern.replace(/\/?[^/]*\*.*/, ''))
      .replace(/^\.$/, '')
      .replace(`/<workspace>/${home ? `${home}/` : ''}`, '')
      .replace(/^\/<workspace>.*/, '') || undefined
  );
}

/** Where Multer, as this file sets it up, puts the uploads that `req.file.path` names. */
export function uploadFolder(flow: Flow, { fn: { module } }: Frame): string | undefined {
  const options = module.calls
    .filter((call) => /^(multer|diskStorage|Files?Interceptor)$/.test(publicCallName(call)))
    .flatMap(({ args, fn }) => args.slice(-1).flatMap((last) => evaluate(flow, last, flow.open(fn))));
  return folderOf(
    flow,
    each(options, (value) => [...memberOf(flow, value, 'dest'), ...memberOf(flow, value, 'destination')]),
    module.file,
  );
}
