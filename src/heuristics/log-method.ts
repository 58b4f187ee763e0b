// A method that is named as a log level, on something that cannot be followed, is taken to do nothing but log.

const LEVELS = ['log', 'trace', 'debug', 'verbose', 'info', 'warn', 'warning', 'error', 'fatal'];

export const isLogMethod = (name: string): boolean => LEVELS.includes(name);
