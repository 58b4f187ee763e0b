/** A variable that a package reads by itself, where the application does not give its client the value. */
export interface OwnVariable {
  /** The access path of the function or class that makes the client. */
  maker: RegExp;
  /** The option that takes the variable's place. Without one, it is the first argument, or with `always` nothing does. */
  option?: string;
  always?: boolean;
  name: string;
}

const keyOf = (maker: RegExp, name: string): OwnVariable[] => [{ maker, option: 'apiKey', name }];

/** A provider of the AI SDK comes ready-made, and has a function that makes another. */
const provider = (ready: string, maker: string, name: string): OwnVariable[] => [
  { maker: new RegExp(`^${ready}(\\.\\w+)?$`), always: true, name },
  ...keyOf(new RegExp(`^${maker}$`), name),
];

const OWN_VARIABLES: Readonly<Record<string, readonly OwnVariable[]>> = {
  openai: keyOf(/^(OpenAI)?$/, 'OPENAI_API_KEY'),
  '@anthropic-ai/sdk': keyOf(/^(Anthropic)?$/, 'ANTHROPIC_API_KEY'),
  'groq-sdk': keyOf(/^(Groq)?$/, 'GROQ_API_KEY'),
  replicate: [{ maker: /^$/, option: 'auth', name: 'REPLICATE_API_TOKEN' }],
  resend: [{ maker: /^Resend$/, name: 'RESEND_API_KEY' }],
  '@ai-sdk/openai': provider('openai', 'createOpenAI', 'OPENAI_API_KEY'),
  '@ai-sdk/anthropic': provider('anthropic', 'createAnthropic', 'ANTHROPIC_API_KEY'),
  '@ai-sdk/google': provider('google', 'createGoogleGenerativeAI', 'GOOGLE_GENERATIVE_AI_API_KEY'),
  '@upstash/redis': ['UPSTASH_REDIS_REST_URL', 'UPSTASH_REDIS_REST_TOKEN'].map((name) => ({
    maker: /^Redis\.fromEnv$/,
    always: true,
    name,
  })),
};

export const ownVariablesOf = (name: string): readonly OwnVariable[] =>
  (Object.hasOwn(OWN_VARIABLES, name) ? OWN_VARIABLES[name] : undefined) ?? [];
