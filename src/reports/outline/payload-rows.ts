import type { Chain } from '../../model/chain';
import { distinct } from '../../model/lists';
import type { DeclaredField } from '../../model/report';
import { sends } from '../checklist/subject';
import { fieldOutline } from '../digest/fields';
import { possibleReadOf } from '../wording/possible-read';
import { childrenIfAny, facts, firstFew, pathRows, placeRow, titled, type Row, type Voice } from './row';

const within = (name: string, parent: string): boolean => parent === '' || name === parent || name.startsWith(`${parent}.`);

function fieldRow(name: string, chain: Chain, declared: DeclaredField | undefined, voice: Voice): Row {
  const { t } = voice;
  const { producers, reads = [] } = chain;
  const senders = producers.flatMap((producer) => {
    const field = producer.payload?.fields.find((sent) => sent.name === name);
    return field ? [{ producer, field }] : [];
  });
  const read = reads.find((field) => field.name === name);
  const picksHandler = chain.consumers.some(({ dispatch }) => dispatch === `data.${name}`);
  const isRead = picksHandler || reads.some((field) => within(field.name, name));
  // The object that holds a field may be read for other fields alone.
  const [holder] = reads.filter((field) => within(name, field.name)).toSorted((a, b) => b.name.length - a.name.length);
  const isUsed = isRead || holder !== undefined;
  const omitting = producers.filter(({ payload }) => sends(payload, name) === 'no');

  function sending(): string | undefined {
    if (producers.length === 0) return undefined;
    if (senders.length === 0) return t(omitting.length === producers.length ? 'tree.neverSent' : 'tree.maybeSent');
    if (omitting.length === 0 && senders.every(({ field }) => field.conditional)) return t('worker.sentInBranch');
    return omitting.length === 0 ? t('tree.sent') : t('tree.sentBySome', { n: senders.length, all: producers.length });
  }

  function reading(): string | false {
    if (holder && !isRead) return t('worker.holderRead', { name: holder.name });
    if (isRead)
      return facts(
        t(read?.validated ? 'tree.validated' : 'tree.read'),
        read?.required && t(read.enforced ? 'tree.required' : 'worker.noDefault'),
      );
    const possible = possibleReadOf(chain, name);
    if (possible) return t(possible.name ? 'worker.mayBeRead' : 'worker.handedOn', { at: voice.at(possible) });
    return chain.consumers.length > 0 && t('tree.noReadFound');
  }

  const type = declared?.text ?? [...senders.map(({ field }) => field.type), read?.type].find((known) => known && known !== 'unknown');
  const use = senders.length > 0 || isUsed ? facts(sending(), reading()) : t('tree.declaredOnly');
  return {
    label: declared?.optional ? `${name}?` : name,
    description: facts(type, use, senders.some(({ field }) => field.secret) && t('tree.credential')),
    icon: 'symbol-field',
    tone: read?.required && omitting.length > 0 ? 'warning' : undefined,
    place: read ?? senders[0]?.field ?? chain.consumers[0]?.handler,
    children: childrenIfAny([
      ...senders.map(({ producer, field }) => placeRow(titled(t('tree.sentAt'), producer.name), 'call-outgoing', field, voice)),
      ...(read
        ? [{ ...placeRow(t('tree.readAt'), 'call-incoming', read, voice), children: childrenIfAny(pathRows(read.path, voice)) }]
        : []),
    ]),
  };
}

/** The fields that the producers send, beside those that the handler reads. */
export function payloadRows(chain: Chain, voice: Voice): Row[] {
  const fields = [...chain.producers.flatMap((producer) => producer.payload?.fields ?? []), ...(chain.reads ?? [])];
  const names = distinct(fields.map((field) => field.name));
  if (names.length === 0) return [];
  return [
    {
      label: voice.t('tree.payload'),
      description: facts(
        firstFew(fieldOutline(fields), 6, voice).join(', '),
        chain.producers.some(({ payload }) => payload?.open.includes('') && payload.fields.length > 0) && voice.t('worker.moreFields'),
        !!chain.omitted?.reads && voice.t('worker.omitted', { n: chain.omitted.reads }),
      ),
      icon: 'json',
      kind: 'payload',
      chainId: chain.id,
      children: (declared = []) =>
        distinct([...names, ...declared.map((field) => field.name)]).map((name) =>
          fieldRow(
            name,
            chain,
            declared.find((field) => field.name === name),
            voice,
          ),
        ),
    },
  ];
}
