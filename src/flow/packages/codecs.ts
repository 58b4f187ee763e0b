import type { Class } from '../../syntax/tree';
import { force } from '../eval/evaluate';
import type { Flow } from '../flow';
import { construct } from '../heap/classes';
import type { ApiNode, Lazy, Values } from '../values/value';

// Calls that only change the form of their first argument. A payload is the same payload on both sides of them.

const PACKAGES =
  /^(zlib|superjson|devalue|flatted|bson|json5|msgpackr|@msgpack\/msgpack|msgpack-lite|cbor-x|snappy|pako|v8|(fast|json|safe)-[\w-]*stringify)$/;
const ENCODERS = /^(|stringify|serialize|pack|encode|compress|gzip|deflate|brotliCompress)(Sync)?$/;
const DECODERS = /^(parse|deserialize|unpack|decode|uncompress|gunzip|ungzip|unzip|inflate|brotliDecompress)(Sync)?$/;
const BUILT_IN_ENCODERS = /^(JSON\.stringify|(instance|class)ToPlain|btoa|Buffer\.from|(JSONCodec|StringCodec|TextEncoder)\(\)\.encode)$/;
const BUILT_IN_DECODERS = /^(Buffer\.from|atob|(JSONCodec|StringCodec|TextDecoder)\(\)\.decode)$/;

/** The argument that a call decodes, if it is a decoder's. */
export function decodedBy({ package: from, path }: ApiNode, args: readonly Lazy[]): Lazy | undefined {
  if (from === 'class-transformer') return /^plainTo(Instance|Class)$/.test(path) ? args[1] : undefined;
  return BUILT_IN_DECODERS.test(path) || (DECODERS.test(path) && PACKAGES.test(from)) ? args[0] : undefined;
}

const hasAsyncMethod = ({ members }: Class): boolean => members.some(({ fn }) => fn && [fn, ...fn.children].some(({ isAsync }) => isAsync));

/** A payload that class-transformer makes an object of a class again also has that class's methods, which may do the job. */
export function revivedBy(flow: Flow, { package: from }: ApiNode, args: readonly Lazy[]): Values {
  const classes = from === 'class-transformer' ? force(flow, args[0]) : [];
  return classes.flatMap((of) => (of.kind === 'class' && hasAsyncMethod(of.node) ? [construct(of, undefined)] : []));
}

/** The encoder's call that gave a value, also where that was then made a string. */
export function encodingOf({ package: from, path, last }: ApiNode): ApiNode['last'] {
  const [, callee, asText] = /^(.*?)\(\)(\.toString\(\))?$/.exec(path) ?? [];
  const isEncoder = callee !== undefined && (BUILT_IN_ENCODERS.test(callee) || (ENCODERS.test(callee) && PACKAGES.test(from)));
  return isEncoder ? (asText ? last?.previous : last) : undefined;
}
