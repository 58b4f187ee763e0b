import type { Condition } from '../../model/chain';

/** Conditions that all hold, as code. Variables that the code does not spell follow it: `settings.pricing [ENABLE_PRICING]`. */
export function conditionText(conditions: readonly Pick<Condition, 'code' | 'env'>[]): string {
  const texts = conditions.map(({ code, env = [] }) => {
    const hidden = env.filter((name) => !code.includes(name));
    const test = conditions.length > 1 && code.includes('||') ? `(${code})` : code;
    return hidden.length > 0 ? `${test} [${hidden.join(', ')}]` : test;
  });
  return texts.join(' && ');
}
