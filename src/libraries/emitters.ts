// Emitters of events within one process.

export const EMITTER = /^(events|eventemitter[23]|emittery|@nestjs\/event-emitter)$/;
export const EMITS = /^emit(Async)?$/;
export const LISTENS = /^(on|once|addListener|prependListener)$/;
