import type { Chain } from '../../model/chain';
import { distinct, groupBy } from '../../model/lists';
import type { Effect, EffectKind, Exit, IdempotencySign, Throw } from '../../model/worker';
import { inEachPlace, isEffect, omittedSteps, stepTree, throwAfter, unfollowedNames, unfollowedOf, type StepNode } from '../digest/steps';
import { effectStep, effectTrail, onlyIf } from '../wording/effect';
import { exitWay } from '../wording/exit';
import { guessReason } from '../wording/guess';
import { isGuessedSign, signKind } from '../wording/idempotency';
import { timeLimitFacts } from '../wording/time-limit';
import { childrenIfAny, facts, firstFew, omittedRows, pathRows, titled, type Row, type Voice } from './row';

const EFFECT_ICONS: Record<EffectKind, string> = {
  database: 'database',
  file: 'file',
  cache: 'zap',
  email: 'mail',
  http: 'globe',
  payment: 'credit-card',
  storage: 'cloud-upload',
  process: 'terminal',
  privilege: 'shield',
  enqueue: 'call-outgoing',
  wait: 'watch',
};

function conditionFact(way: Parameters<typeof onlyIf>[0], { say }: Voice): string | undefined {
  const condition = onlyIf(way);
  return condition && say(condition);
}

function stepRow(step: Effect | Throw, voice: Voice): Row {
  const { say, t, at } = voice;
  const row = { place: step, children: childrenIfAny(pathRows(step.path, voice)) };
  const possibly = step.possible && t('tree.possible');
  if ('kind' in step) {
    const description = facts(
      step.target,
      step.mayWrite && t('worker.mayWrite.hint'),
      possibly,
      step.onFailure && t('worker.onFailure'),
      conditionFact(step, voice),
      step.contained && t('worker.contained'),
      step.partlyContained && t('worker.partlyContained'),
      step.handedTo && t('worker.handedTo', { name: step.handedTo }),
      step.inLoop && t('tree.inLoop'),
      step.inParallel && t('worker.inParallel'),
      at(step),
      step.alsoAt && t('worker.alsoAt', { places: step.alsoAt.map(at) }),
      step.guess && say(guessReason(step.guess)),
    );
    return { ...row, label: titled(say(effectStep(step)), step.name), description, icon: EFFECT_ICONS[step.kind] };
  }
  const condition = step.condition && t('tree.if', { condition: step.condition });
  const description = facts(
    possibly,
    step.onFailure && t('worker.onFailure'),
    condition,
    step.replaced && t('worker.replaced'),
    step.final && t('tree.notRetried'),
    at(step),
  );
  const label = step.endsProcess ? titled(t('worker.endsProcess'), step.name) : t('tree.throws', { name: step.name });
  return { ...row, label, description, icon: 'debug-breakpoint-unsupported' };
}

function nodeRow(node: StepNode, voice: Voice): Row {
  if ('step' in node) return stepRow(node.step, voice);
  const { call, steps, children } = node;
  return {
    label: call.name ?? voice.at(call),
    description: facts(
      voice.t('tree.stepCount', { n: steps.length }),
      conditionFact(node, voice),
      effectTrail(steps.filter(isEffect), voice.say),
    ),
    icon: 'symbol-method',
    place: call,
    children: () => children.map((child) => nodeRow(child, voice)),
  };
}

/** Effects and throws, in the order they run. */
export function stepRows(chain: Chain, voice: Voice): Row[] {
  const { effects, throws = [] } = chain;
  const gaps = unfollowedOf(chain).length + (chain.omitted?.notFollowed ?? 0);
  const gapFact = gaps > 0 && voice.t('worker.gaps', { n: gaps });
  // Without `reach`, the worker side has not been worked out yet.
  if (effects.length + throws.length === 0)
    return chain.reach
      ? [{ label: voice.t('tree.steps'), description: facts(voice.t('worker.noSteps'), gapFact), icon: 'list-ordered' }]
      : [];
  const handlers = distinct([...effects, ...throws].map(({ consumer }) => consumer)).length;
  const guessed = effects.filter(({ guess }) => guess).length;
  return [
    {
      label: voice.t('tree.steps'),
      description: facts(
        effectTrail(effects.flatMap(inEachPlace), voice.say) || voice.t('worker.onlyThrows', { n: throws.length }),
        handlers > 1 && voice.t('worker.ofHandlers', { n: handlers }),
        gapFact,
        guessed > 0 && voice.t('guess.count', { n: guessed }),
        omittedSteps(chain) > 0 && voice.t('worker.omitted', { n: omittedSteps(chain) }),
      ),
      icon: 'list-ordered',
      children: () => [...stepTree(chain).map((node) => nodeRow(node, voice)), ...omittedRows(omittedSteps(chain), voice)],
    },
  ];
}

/** What the wrappers around the handler write for each job, and what the listeners do afterwards. */
export function outerRows({ outerEffects = [] }: Chain, voice: Voice): Row[] {
  return [...groupBy(outerEffects, ({ by }) => by)].map(([by, effects]) => ({
    label: voice.t('worker.outer', { by }),
    description: voice.t('worker.writesFound', { trail: effectTrail(effects, voice.say) }),
    icon: by === 'wrapper' ? 'list-ordered' : 'bell',
    children: () => effects.map((effect) => stepRow(effect, voice)),
  }));
}

/** The timers that a wrapper races the handler against. */
export function timeLimitRows({ timeLimits = [] }: Chain, voice: Voice): Row[] {
  return timeLimits.map((limit) => ({
    label: voice.t('worker.timeLimit'),
    description: facts(...timeLimitFacts(limit).map((fact) => voice.say(fact)), voice.at(limit)),
    icon: 'watch',
    place: limit,
    children: childrenIfAny(pathRows(limit.path, voice)),
  }));
}

/** The calls under the handler whose effects are not known. */
export function unfollowedRows(chain: Chain, voice: Voice): Row[] {
  const { omitted } = chain;
  const notFollowed = unfollowedOf(chain);
  if (notFollowed.length === 0) return [];
  const { t, say, at } = voice;
  return [
    {
      label: t('worker.notFollowed'),
      description: facts(...firstFew(unfollowedNames(notFollowed), 3, voice)),
      details: [t('worker.notFollowed.hint')],
      icon: 'question',
      children: () => [
        ...notFollowed.map((call) => ({
          label: call.name,
          description: facts(say(call.reason), at(call)),
          icon: 'question',
          place: call,
          children: childrenIfAny(pathRows(call.path, voice)),
        })),
        ...omittedRows(omitted?.notFollowed, voice),
      ],
    },
  ];
}

function exitRow(exit: Exit, chain: Chain, voice: Voice): Row {
  const { t, at } = voice;
  const later = exit.kind === 'failure' ? throwAfter(exit, chain) : undefined;
  return {
    label: exit.kind === 'failure' ? t('worker.failureOf', { name: exit.condition }) : exit.condition,
    description: facts(
      exit.byDefault && t('tree.byDefault'),
      voice.say(exitWay(exit, at)),
      exit.failing && t('worker.onlyCallAt', { at: at(exit.failing) }),
      exit.allWork && chain.effects.length > 1 && t('worker.anyStep'),
      exit.inLoop && t('worker.perItem'),
      later && t('worker.thrownLater', { at: at(later) }),
      exit.resends && t('worker.resends'),
      exit.env?.join(', '),
      at(exit),
    ),
    icon: 'reply',
    tone: exit.byDefault ? 'warning' : undefined,
    place: exit,
    children: childrenIfAny(pathRows(exit.path, voice)),
  };
}

export function exitRows(chain: Chain, voice: Voice): Row[] {
  const { exits = [], omitted } = chain;
  if (exits.length === 0) return [];
  const rows = exits.map((exit) => exitRow(exit, chain, voice));
  const conditions = facts(...firstFew(distinct(rows.map(({ label }) => label)), 2, voice));
  return [
    {
      label: voice.t('tree.exits'),
      description: voice.t('tree.ways', { n: exits.length + (omitted?.exits ?? 0), conditions }),
      icon: 'reply',
      children: () => [...rows, ...omittedRows(omitted?.exits, voice)],
    },
  ];
}

export function idempotencyRows({ idempotency: signs = [], effects }: Chain, { t, say, at }: Voice): Row[] {
  if (signs.length === 0) return [];
  const writes = effects.filter((effect) => effect.writes && effect.kind !== 'cache' && !effect.onFailure);
  const n = writes.filter(({ guarded }) => guarded).length;
  const kindOf = (sign: IdempotencySign): string => say(signKind(sign));
  return [
    {
      label: t('tree.idempotency'),
      description: facts(...distinct(signs.map(kindOf)), n < writes.length && t('worker.guardedWrites', { n, all: writes.length })),
      icon: 'verified',
      children: () =>
        signs.map((sign) => ({
          label: sign.name,
          description: facts(
            kindOf(sign),
            sign.over && t('worker.signOver', { name: sign.over.name ?? '', at: at(sign.over) }),
            at(sign),
            isGuessedSign(sign) && t('worker.guessedCheck'),
          ),
          icon: 'verified',
          place: sign,
        })),
    },
  ];
}
