import * as z from 'zod';

// zod otherwise probes for `eval` as the first schema is made. A webview reports that as a violation of its content security
// policy, and the extension host logs an error when the probe reads `navigator`.
z.config({ jitless: true });
