import { EFFECT_SOURCES } from '../../libraries/effects-catalogue';
import type { Chain } from '../../model/chain';
import { distinct, groupBy } from '../../model/lists';
import { message, type Message } from '../../model/message';
import type { Effect } from '../../model/worker';
import { isOutward } from '../digest/steps';
import { effectPhrase } from '../wording/effect';
import { namedAt, past, phrase, type Fact, type Phrase } from './phrase';
import type { ChangedEffect } from './step-changes';

const LONGEST_QUOTE = 160;

export const shortened = (code: string): string => (code.length > LONGEST_QUOTE ? `${code.slice(0, LONGEST_QUOTE - 1)}…` : code);

/** An event for an analytics service. Nobody is harmed where one is lost or comes twice. */
export const isAnalytics = ({ kind, name }: Effect): boolean =>
  EFFECT_SOURCES.some((source) => source.incidental && source.kind === kind && source.writes?.test(name.split(/[.…]/).at(-1) ?? ''));

/** Of several implementations, each mail or storage driver does the same work. A web call in just one of them is that one's own affair. */
export const isWork = ({ effect: { kind, possible } }: ChangedEffect): boolean =>
  kind !== 'cache' && kind !== 'enqueue' && !(possible && kind === 'http');

/** What a person notices when it is lost or comes twice. */
export const isMessageOrPayment = ({ kind }: Effect): boolean => kind === 'email' || kind === 'payment';

/** The ids of the chains that an enqueue surely starts. */
export function startedBy(effect: Effect, { edges }: Chain): string[] {
  const way = effect.kind === 'enqueue' ? [...effect.path, effect] : [];
  const own = edges.filter(({ file, line }) => way.some((at) => at.file === file && at.line === line));
  return distinct(own.filter(({ kind, possible }) => kind === 'next' && !possible).map(({ chain }) => chain));
}

/** One statement that changes every row that matches. */
export function overwritesMany({ effect, gist = '', rows }: ChangedEffect): boolean {
  const isUpdate = effect.kind === 'database' && (/(^|[.…])update/.test(effect.name) || /^update /i.test(gist));
  if (isUpdate && rows?.isOwn && !rows.isById) return true;
  return isUpdate && !effect.inLoop && (/updateMany$/.test(effect.name) || /^update /i.test(gist));
}

/** "deletes rows", "sends an email". */
export const deed = ({ effect, deletes }: Pick<ChangedEffect, 'effect' | 'deletes'>): Message =>
  deletes ? message('review.deletes', { kind: effect.kind }) : effectPhrase(effect);

function callOf(one: ChangedEffect, isPast: boolean): Fact {
  const { effect, gist, rows } = one;
  const site = isPast ? past(one.site) : one.site;
  const named = gist ? phrase('review.callWithGist', { name: site.name ?? effect.name, gist: { text: gist }, at: site }) : namedAt(site);
  const timed = effect.onFailure ? phrase('review.afterFailure', { call: named }) : named;
  const call = effect.guess ? phrase('review.guessed', { call: timed }) : timed;
  if (isPast || !rows || !(one.deletes || one.erases || overwritesMany(one))) return call;
  return phrase('review.where', {
    call,
    own: rows.isOwn,
    rows: shortened(rows.parts.join(', ')),
  });
}

/** "sends an email in `a` (…) and `b` (…)", for each sort of effect, those that cannot be taken back first. */
export function doings(changed: readonly ChangedEffect[], isPast = false): Phrase[] {
  const rank = (one: ChangedEffect): number => (one.deletes ? 0 : isOutward(one.effect) ? 1 : 2);
  const sorts = groupBy(
    changed.toSorted((a, b) => rank(a) - rank(b)),
    (one) => `${one.effect.kind} ${one.deletes}`,
  );
  return [...sorts.values()].map((all) => phrase('review.doesIn', { does: deed(all[0]), calls: all.map((one) => callOf(one, isPast)) }));
}
