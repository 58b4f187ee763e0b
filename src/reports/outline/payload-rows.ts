import type { Chain } from '../../model/chain';
import type { DeclaredField } from '../../model/report';
import type { SentPayload } from '../../model/worker';
import { childrenIfAny, distinct, facts, firstFew, pathRows, placeRow, titled, type Row, type Voice } from './row';

const within = (name: string, parent: string): boolean => parent === '' || name === parent || name.startsWith(`${parent}.`);

/** A field may also come from an unknown spread, or sit inside a value whose fields were not listed. */
function maySend(payload: SentPayload | undefined, name: string): boolean {
  if (!payload || payload.open.some((parent) => within(name, parent))) return true;
  const isListed = (parent: string): boolean => payload.fields.some((field) => field.name.startsWith(`${parent}.`));
  return payload.fields.some((field) => within(name, field.name) && !isListed(field.name));
}

function fieldRow(name: string, chain: Chain, declared: DeclaredField | undefined, voice: Voice): Row {
  const { t } = voice;
  const { producers, reads = [] } = chain;
  const sends = producers.flatMap((producer) => {
    const field = producer.payload?.fields.find((sent) => sent.name === name);
    return field ? [{ producer, field }] : [];
  });
  const read = reads.find((field) => field.name === name);
  const isUsed = reads.some((field) => within(field.name, name) || within(name, field.name));
  const omitting = producers.filter(({ payload }) => !payload?.fields.some((field) => field.name === name) && !maySend(payload, name));

  function sending(): string | undefined {
    if (producers.length === 0) return undefined;
    if (sends.length === 0) return t(omitting.length === producers.length ? 'tree.neverSent' : 'tree.maybeSent');
    return omitting.length === 0 ? t('tree.sent') : t('tree.sentBySome', { n: sends.length, all: producers.length });
  }

  function reading(): string | false {
    if (isUsed) return facts(t(read?.validated ? 'tree.validated' : 'tree.read'), read?.required && t('tree.required'));
    return chain.consumers.length > 0 && t('tree.noReadFound');
  }

  const type = declared?.text ?? [...sends.map(({ field }) => field.type), read?.type].find((known) => known && known !== 'unknown');
  const use = sends.length > 0 || isUsed ? facts(sending(), reading()) : t('tree.declaredOnly');
  return {
    label: declared?.optional ? `${name}?` : name,
    description: facts(type, use, sends.some(({ field }) => field.secret) && t('tree.credential')),
    icon: 'symbol-field',
    tone: read?.required && omitting.length > 0 ? 'warning' : undefined,
    place: read ?? sends[0]?.field ?? chain.consumers[0]?.handler,
    children: childrenIfAny([
      ...sends.map(({ producer, field }) => placeRow(titled(t('tree.sentAt'), producer.name), 'call-outgoing', field, voice)),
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
      description: firstFew(distinct(names.map((name) => name.replace(/\..*/, ''))), 6, voice).join(', '),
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
