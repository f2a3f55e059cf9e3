import { ErrandError } from '../../core/errors.ts';
import { THINKING_TOKENS, takesThinkingTokens } from '../hosted/model-families.ts';
import { overSdk } from '../hosted/over-sdk.ts';
import { apiRoot, type Connection, type Env, firstSet, type Provider, type Reasoning } from '../hosted/provider.ts';
import { SUGGESTED_MODELS } from '../suggested-models.ts';

const signingKeys = (env: Env) => ({
  accessKeyId: firstSet(env, 'AWS_ACCESS_KEY_ID'),
  secretAccessKey: firstSet(env, 'AWS_SECRET_ACCESS_KEY'),
  sessionToken: firstSet(env, 'AWS_SESSION_TOKEN'),
});

function regionOf({ env, key, url }: Connection): string | undefined {
  const region = firstSet(env, 'AWS_REGION', 'AWS_DEFAULT_REGION');
  // Only a signature or the usual address needs one.
  if (/^[a-z\d-]+$/.test(region ?? '') || (key && url)) return region;
  throw new ErrandError('setup', 'A bedrock: model needs its region. Set AWS_REGION, such as to us-east-1.');
}

async function reasoningOptions(id: string, reasoning: Reasoning) {
  const isClaude = id.includes('claude');
  if (reasoning === 'none') {
    if (!isClaude) return {};
    const { getModelCapabilities } = await import('@ai-sdk/anthropic/internal');
    return getModelCapabilities(id).rejectsThinkingDisabled
      ? { reasoningConfig: { maxReasoningEffort: 'low' } }
      : { additionalModelRequestFields: { thinking: { type: 'disabled' } } };
  }
  if (takesThinkingTokens(id))
    return { reasoningConfig: { type: 'enabled', budgetTokens: THINKING_TOKENS[reasoning] } };
  return { reasoningConfig: { type: isClaude ? 'adaptive' : 'enabled', maxReasoningEffort: reasoning } };
}

/** Amazon Bedrock's Converse API. Credentials come only from variables, never from an instance's metadata service. */
export const bedrock: Provider = {
  name: 'bedrock',
  key: { variables: ['AWS_BEARER_TOKEN_BEDROCK'], example: SUGGESTED_MODELS.bedrock[0] },
  cloudCredentials: {
    advice: 'AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY ("aws configure export-credentials --format env" prints them)',
    find(env) {
      const keys = signingKeys(env);
      if (!keys.accessKeyId || !keys.secretAccessKey) return undefined;
      const secrets = Object.values(keys).filter((value) => value !== undefined);
      return { keyVariable: 'AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY', secrets };
    },
  },
  defaultUrl: (env = process.env) => firstSet(env, 'AWS_ENDPOINT_URL_BEDROCK_RUNTIME'),
  check: regionOf,
  contextWindow: 128_000,
  pricedAs: 'aws',
  advice: {
    unknownModel: () =>
      `Check the model's name, such as ${SUGGESTED_MODELS.bedrock[0]}: "aws bedrock list-inference-profiles" lists those of your region.`,
  },
  sdkName: /^amazon-bedrock$/,
  tuning: async (id, reasoning) => ({
    ...(reasoning && { providerOptions: { bedrock: await reasoningOptions(id, reasoning) } }),
    ...(/claude|amazon\.nova/.test(id) && { cache: { mark: { bedrock: { cachePoint: { type: 'default' } } } } }),
  }),
  transport: overSdk(async (connection) => {
    const { createAmazonBedrock } = await import('@ai-sdk/amazon-bedrock');
    const { key, env, fetch, id } = connection;
    const region = regionOf(connection);
    const baseURL = apiRoot(connection, `https://bedrock-runtime.${region}.amazonaws.com`);
    // An empty key keeps the SDK from looking for one in the process's environment.
    return createAmazonBedrock({ apiKey: key ?? '', ...signingKeys(env), region, baseURL, fetch })(id);
  }),
};
