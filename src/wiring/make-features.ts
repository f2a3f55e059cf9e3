import type { Feature } from '../agent/feature.ts';
import type { FeatureDefinition, FeatureHost } from '../features/feature-host.ts';
import { FEATURES } from '../features/features.ts';

export async function makeFeatures(host: FeatureHost, more: FeatureDefinition[] = []): Promise<Feature[]> {
  const made = await Promise.all([...FEATURES, ...more].map((feature) => feature.create(host)));
  return made.filter((feature) => feature !== undefined);
}
