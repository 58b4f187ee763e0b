import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { version } from '../../../package.json';
import { EFFECT_KINDS } from '../../model/effect-kinds';
import type { Language } from '../../model/message';
import type { MessageKey } from '../../model/messages';
import { translator } from '../../model/translate';
import { voiceOf } from '../../reports/outline/row';
import { placeText } from '../../reports/wording/chain';
import { escapeTerminal } from '../../reports/wording/escape';
import { reasonFor } from '../input-error';
import { Answers } from './answers';
import { LiveCode } from './live-code';
import { pageOf } from './pages';

const annotations = { readOnlyHint: true, idempotentHint: true, openWorldHint: false };

/** Serves the folders on standard input and output, until the client closes them. */
export async function serve(dirs: readonly string[], language: Language): Promise<void> {
  const voice = voiceOf(translator(language), placeText);
  const { say, t } = voice;
  const answers = new Answers(new LiveCode(dirs), voice);
  const server = new McpServer({ name: 'jobtrail', version }, { instructions: t('mcp.instructions') });

  async function reply(page: number | undefined, answer: () => string[] | Promise<string[]>): Promise<CallToolResult> {
    try {
      return { content: [{ type: 'text', text: pageOf(await answer(), page ?? 1, voice) }] };
    } catch (error) {
      const reason = reasonFor(error);
      if (!reason) throw error;
      return { isError: true, content: [{ type: 'text', text: escapeTerminal(say(reason)) }] };
    }
  }
  const tool = <Shape extends z.ZodRawShape>(
    description: MessageKey,
    shape: Shape,
  ): { description: string; annotations: typeof annotations; inputSchema: Shape & typeof paging } => ({
    description: t(description),
    annotations,
    inputSchema: { ...shape, ...paging },
  });
  const paging = { page: z.number().int().min(1).optional().describe(t('mcp.argument.page')) };
  const chain = z.string().describe(t('mcp.argument.chain'));
  const since = z.string().describe(t('mcp.argument.since'));

  server.registerTool(
    'find_chains',
    tool('mcp.find_chains', { query: z.string().optional().describe(t('mcp.argument.query')), effect: z.enum(EFFECT_KINDS).optional() }),
    ({ query, effect, page }) => reply(page, () => answers.findChains(query, effect)),
  );
  server.registerTool('get_chain', tool('mcp.get_chain', { chain }), (given) => reply(given.page, () => answers.getChain(given.chain)));
  server.registerTool(
    'chains_at',
    tool('mcp.chains_at', { file: z.string().describe(t('mcp.argument.file')), line: z.number().int().min(1).optional() }),
    ({ file, line, page }) => reply(page, () => answers.chainsAt(file, line)),
  );
  server.registerTool('check', tool('mcp.check', { since: since.optional() }), (given) =>
    reply(given.page, () => answers.check(given.since)),
  );
  server.registerTool('review_diff', tool('mcp.review_diff', { since: since.default('HEAD') }), (given) =>
    reply(given.page, () => answers.reviewDiff(given.since)),
  );
  server.registerTool(
    'explain_job',
    tool('mcp.explain_job', { record: z.string().describe(t('mcp.argument.record')), chain: chain.optional() }),
    (given) => reply(given.page, () => answers.explainJob(given.record, given.chain)),
  );
  await server.connect(new StdioServerTransport());
}
