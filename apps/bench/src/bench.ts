import { readConfig } from './config';
import { conduct, type ExperimentOptions } from './experiment/conduct';
import { chooseVariants, type VariantOptions } from './experiment/variants';
import { publish } from './report/publish';

export type BenchOptions = ExperimentOptions & VariantOptions;

export async function bench(options: BenchOptions): Promise<void> {
  const config = await readConfig(options.config);
  const variants = chooseVariants(options, config);
  const seeds = options.seeds ?? config.seeds ?? 1;
  await publish('bench', await conduct('bench', { ...options, seeds }, config, () => variants), options);
}
