import { readConfig } from './config';
import { runFromArguments } from './experiment';
import type { BenchOptions } from './options';
import { publish } from './report/publish';
import { chooseVariants } from './variants';

export async function bench(options: BenchOptions): Promise<void> {
  const config = await readConfig(options.config);
  const variants = chooseVariants(options, config);
  const seeds = options.seeds ?? config.seeds ?? 1;
  const experiment = await runFromArguments('bench', { ...options, seeds }, config, () => variants);
  await publish('bench', experiment, options);
}
