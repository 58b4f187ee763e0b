import * as z from 'zod';
import { messageSchema } from './message-schema';

/** Marks what a name or a fallback decided, and not a fact. `id` names the heuristic, and `reason` says what it went by. */
export const guessSchema = z.object({ id: z.string(), reason: messageSchema });
export type Guess = z.infer<typeof guessSchema>;
