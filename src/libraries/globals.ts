import type { ApiNode } from '../flow';

/** The globals of the language and of the runtimes. */
const PROVIDED = new Set(
  `AbortController AbortSignal Array ArrayBuffer Atomics BigInt Blob Boolean Buffer Bun CompressionStream DataView Date DecompressionStream Deno Error
  File FormData Function Headers Intl JSON Map Math Number Object Promise Proxy ReadableStream Reflect RegExp Request Response Set String Symbol
  TextDecoder TextEncoder TransformStream URL URLSearchParams Uint8Array WeakMap WeakSet WebAssembly WritableStream atob btoa caches
  clearInterval clearTimeout console crypto decodeURI decodeURIComponent document encodeURI encodeURIComponent fetch import isFinite isNaN module
  navigator parseFloat parseInt performance process queueMicrotask require scheduler setImmediate setInterval setTimeout structuredClone window`.split(
    /\s+/,
  ),
);

/** A global that the application or its framework sets, where nothing was found that does. */
export const isOwnGlobal = ({ package: from, path }: ApiNode): boolean =>
  from === 'global' && !PROVIDED.has(/^\w*/.exec(path)?.[0] ?? '') && !/^\w*Error\b/.test(path);
