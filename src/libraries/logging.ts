import type { ApiNode } from '../flow';

/** Packages that only record what the program does. A call into one is never a job's work. */
const RECORDING =
  /^(winston|pino(-\w+)?|bunyan|loglevel|log4js|npmlog|debug|consola|signale|tslog|roarr|dd-trace|prom-client|hot-shots|node-statsd|newrelic|rollbar|elastic-apm-node|nestjs-pino|nest-winston)(\/|$)|^@(sentry|opentelemetry|bugsnag|logtail|axiomhq|honeybadger-io|aws-lambda-powertools)\//;

/** The methods by which the loggers of other packages, and jobs themselves, are told of progress. */
const RECORDING_METHOD = /(^|\.)(log|trace|debug|verbose|info|warn|warning|error|fatal|progress|updateProgress|reportProgress)$/;

export const onlyRecords = ({ package: from, path }: ApiNode): boolean =>
  RECORDING.test(from) || (from === 'global' ? path.startsWith('console.') : RECORDING_METHOD.test(path));
