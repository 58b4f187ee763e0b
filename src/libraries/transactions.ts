// How database clients open a transaction. Applications wrap these under like names, so they go by spelling.

/** Runs its callback in a transaction: Prisma, Sequelize, TypeORM, Knex, Drizzle, Mongoose, MikroORM, pg-promise, postgres.js. */
export const RUNS_IN_TRANSACTION =
  /^(\$?(with|in|runIn|run|execute|executeIn|do|doIn|use|wrapIn)?(Db|Database|Prisma|Serializable)?(transaction|transactional|tx|trx|txn)|begin)$/i;

/** Tracers, brokers and caches have things of the same name. */
export const NOT_A_DATABASE = /sentry|apm|newrelic|trac(e|ing)|producer|kafka|redis|editor/i;

/** Opens one that a later call ends. */
export const BEGIN = { method: /^(transaction|startTransaction|beginTransaction|begin)$/, sql: /^\s*(begin|start\s+transaction)\b/i };
export const COMMIT = { method: /^commit(Transaction)?$/, sql: /^\s*(commit|end)\s*;?\s*$/i };
export const ROLLBACK = { method: /^(rollback(Transaction)?|abortTransaction)$/, sql: /^\s*rollback\s*;?\s*$/i };

/** A method's decorator, or a route's middleware. */
export const DECLARES_TRANSACTION = /^(with|db)?transaction(al|Middleware)?$/i;

/** Its callback runs after the commit, or at least outside the caller's turn. */
export const RUNS_LATER = /commit|^(after|later|runLater|onSuccess|setTimeout|setImmediate|setInterval|defer\w*|on|once|push)$/i;

/** A model's hooks, which run inside the transaction of the write that sets them off. */
export const MODEL_HOOK = /^(afterCreate|afterBulkCreate|afterInsert|afterUpdate|afterSave|afterDestroy|afterRemove)$/i;
