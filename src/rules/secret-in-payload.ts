import { message } from '../model/message';
import { type Fault, type Rule, jobName, relatedAt, relatedHandlers } from './rule';

export const secretInPayload: Rule = {
  id: 'secret-in-payload',
  check({ chain }) {
    return chain.producers.flatMap((producer) =>
      (producer.payload?.fields ?? []).flatMap((field): Fault[] =>
        field.secret === undefined
          ? []
          : [
              {
                at: producer,
                severity: 'warning',
                subject: field.name,
                message: message('rules.secret', { job: jobName(chain), field: field.name, source: field.secret }),
                related: [...relatedAt(field, message('rules.related.fieldSent', { field: field.name })), ...relatedHandlers(chain)],
              },
            ],
      ),
    );
  },
};
