import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ErrandError } from '../../core/errors.ts';
import { claudeTuning, geminiTuning } from '../hosted/model-families.ts';
import { overSdk } from '../hosted/over-sdk.ts';
import { apiRoot, type Connection, type Env, firstSet, type Provider } from '../hosted/provider.ts';
import { SUGGESTED_MODELS } from '../suggested-models.ts';

const TOKEN = 'CLOUDSDK_AUTH_ACCESS_TOKEN';
const FILE = 'GOOGLE_APPLICATION_CREDENTIALS';

const isClaude = (id: string): boolean => id.startsWith('claude');

/** The file that the user names, or the one that "gcloud auth application-default login" writes. */
function credentialsFile(env: Env): string | undefined {
  const named = firstSet(env, FILE);
  if (named && !existsSync(named)) throw new ErrandError('setup', `${FILE} names ${named}, which does not exist.`);
  const parent = process.platform === 'win32' ? env.APPDATA : env.HOME && join(env.HOME, '.config');
  const folder = env.CLOUDSDK_CONFIG || (parent && join(parent, 'gcloud'));
  const saved = folder && join(folder, 'application_default_credentials.json');
  return named ?? (saved && existsSync(saved) ? saved : undefined);
}

function placeOf({ env, key, id }: Connection): { project?: string; location: string } {
  if (key && isClaude(id)) {
    throw new ErrandError(
      'setup',
      `Claude on Vertex AI takes no API key. Unset GOOGLE_VERTEX_API_KEY, and set ${FILE}.`,
    );
  }
  const project = firstSet(env, 'GOOGLE_VERTEX_PROJECT', 'GOOGLE_CLOUD_PROJECT');
  const location = firstSet(env, 'GOOGLE_VERTEX_LOCATION', 'GOOGLE_CLOUD_LOCATION') ?? 'global';
  if (!key && !project) throw new ErrandError('setup', 'A vertex: model needs its project. Set GOOGLE_CLOUD_PROJECT.');
  if (!/^[a-z\d-]+$/.test(location)) {
    throw new ErrandError('setup', 'The location of a vertex: model must be a name such as global or europe-west4.');
  }
  return { project, location };
}

/** Google's library asks a machine's metadata service for whatever it is not given, so it is given everything. */
function authOptions(connection: Connection, projectId?: string) {
  const token = firstSet(connection.env, TOKEN);
  if (token) return { projectId, authClient: { getAccessToken: async () => ({ token }) } as never };
  const transporterOptions = { fetchImplementation: connection.fetch };
  return { projectId, keyFilename: credentialsFile(connection.env), clientOptions: { transporterOptions } };
}

/** Gemini and Claude on Google Cloud's Vertex AI. */
export const vertex: Provider = {
  name: 'vertex',
  key: { variables: ['GOOGLE_VERTEX_API_KEY'], example: SUGGESTED_MODELS.vertex[0] },
  cloudCredentials: {
    advice: `${FILE} or ${TOKEN}, or run "gcloud auth application-default login"`,
    find(env) {
      const token = firstSet(env, TOKEN);
      if (token) return { keyVariable: TOKEN, secrets: [token] };
      const file = credentialsFile(env);
      return file ? { keyVariable: file, secrets: [] } : undefined;
    },
  },
  check: placeOf,
  contextWindow: 200_000,
  pricedAs: 'google',
  advice: {
    unknownModel: () =>
      `Check the model's name, such as ${SUGGESTED_MODELS.vertex.join(' or ')}, and that your project has it in this location: "gcloud ai model-garden models list" lists them.`,
  },
  sdkName: /^(google\.)?vertex\./,
  tuning: (id, reasoning) => (isClaude(id) ? claudeTuning : geminiTuning)(id, reasoning),
  transport: overSdk(async (connection) => {
    const { key, url, fetch, id } = connection;
    const place = placeOf(connection);
    const inProject = `projects/${place.project}/locations/${place.location}/`;
    const path = isClaude(id)
      ? `v1/${inProject}publishers/anthropic/models`
      : `${key ? 'v1/' : `v1beta1/${inProject}`}publishers/google`;
    const baseURL = url && apiRoot(connection, `${url.origin}/${path}`);
    const settings = { ...place, baseURL, fetch, googleAuthOptions: key ? {} : authOptions(connection, place.project) };
    if (isClaude(id)) return (await import('@ai-sdk/google-vertex/anthropic')).createVertexAnthropic(settings)(id);
    // An empty key keeps the SDK from looking for one in the process's environment.
    return (await import('@ai-sdk/google-vertex')).createVertex({ ...settings, apiKey: key ?? '' })(id);
  }),
};
