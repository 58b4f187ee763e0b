// A language model's package runs the application's code when the model asks for it: a tool's `execute`, or a node of a graph.
import { each, force, invocationsOf, memberOf, slotsOf, type ApiNode, type Flow, type Frame, type Values } from '../../flow';
import { LIMITS } from '../../query/limits';
import type { Call } from '../../syntax/tree';
import { asked } from './budget';
import { sharedFrame } from './runs';
import type { Run } from './step';

const fieldOf = (flow: Flow, objects: Values, name: string): Values => each(objects, (object) => memberOf(flow, object, name));

/** The AI SDK's `tools` are plain objects, or what `tool(…)` makes of one. */
function toolsIn(flow: Flow, options: Values): Values {
  const tools = fieldOf(flow, options, 'tools').flatMap((table) => slotsOf(flow, table).flatMap(({ value }) => force(flow, value)));
  return fieldOf(
    flow,
    each(tools, (tool) => (tool.kind === 'external' ? force(flow, tool.last?.args?.[0]) : [tool])),
    'execute',
  );
}

/** LangGraph's nodes are added in the function that makes the graph, in one chain or in statements. One that makes two tells neither. */
function nodesOf(flow: Flow, graph: ApiNode): Values {
  const { call, frame } = invocationsOf(graph).at(-1) ?? {};
  if (!call || !frame || call.fn.calls.some((other) => other !== call && other.isNew && other.name === call.name)) return [];
  return call.fn.calls.flatMap(({ name, args }) => (name === 'addNode' ? asked(flow, args[1], frame) : []));
}

/** The model decides which of them run, so each is `possible`. */
export function agentRuns(flow: Flow, call: Call, frame: Frame, external: ApiNode | undefined): Run[] {
  const find = (): Values => {
    if (external?.package === '@langchain/langgraph') return /^(invoke|stream)$/.test(call.name) ? nodesOf(flow, external) : [];
    if (!external || !/(generate|stream)(Text)?$/.test(external.path)) return [];
    return toolsIn(flow, external.last ? force(flow, invocationsOf(external).at(-1)?.args?.[0]) : asked(flow, call.args[0], frame));
  };
  const found = external?.package === 'ai' || external?.package === '@langchain/langgraph' ? flow.attempt(LIMITS.summarySteps, find) : [];
  return (found ?? [])
    .filter((value) => value.kind === 'function')
    .slice(0, LIMITS.targets)
    .map((value) => ({ frame: sharedFrame(flow, value), possible: true, isCallback: true }));
}
