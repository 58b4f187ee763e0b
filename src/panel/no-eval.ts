import * as z from 'zod';

// zod otherwise probes for `eval` as the first schema is made, which the content security policy reports as a violation.
z.config({ jitless: true });
