import * as z from 'zod';
import type { Message } from './message';
import { isMessage } from './translate';

/** The JSON report prints a message as its text. */
export const messageSchema = z.custom<Message>(isMessage);
