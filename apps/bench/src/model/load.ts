import { TrainedModel } from '@newsloom/recommender';
import { readConfig, type Config } from '../config';

export interface FromOptions {
  from: string;
  config?: string;
  threads?: number;
}

/** Only the modules that `--config` names are run, never one that the model file does. */
export async function loadModel({
  from,
  config: path,
  threads,
}: FromOptions): Promise<{ model: TrainedModel; config: Config }> {
  const config = await readConfig(path);
  return { model: await TrainedModel.load(from, { parts: config.parts, threads }), config };
}
