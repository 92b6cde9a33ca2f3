import { InputError } from '@newsloom/core';
import { suspicionsOf } from '@newsloom/datasets';
import { TrainedModel } from '@newsloom/recommender';
import { readConfig } from '../config';
import { readData } from '../data';
import type { VariantOptions } from '../options';
import { prepareFile } from '../output';
import { progress } from '../progress';
import { suspicious } from '../report/facts';
import { chooseVariants } from '../variants';

export interface TrainOptions extends VariantOptions {
  model: string;
  out: string;
  seed: number;
  threads?: number;
  cache: string | false;
  json?: boolean;
}

export async function train(options: TrainOptions): Promise<void> {
  const { out, seed, threads, cache } = options;
  const config = await readConfig(options.config);
  const [variant, ...others] = chooseVariants({ ...options, models: options.model }, config);
  if (others.length > 0)
    throw new InputError(
      '--model needs one model, without a search. Let bench choose, and give its settings here.',
    );
  await prepareFile(out, /^NEWSLOOM/, 'a model');
  const controls = { threads, onProgress: progress.update };
  const dataset = await readData(options.data, config.data);
  const suspicions = suspicionsOf(dataset);
  for (const note of [...dataset.notes, ...suspicions.map(suspicious)]) progress.say(note);
  progress.subject = `${variant.name}:`;
  const model = await TrainedModel.train(variant.model, dataset, {
    ...variant.settings,
    ...controls,
    seed,
    parts: variant.parts,
    cacheFolder: cache || undefined,
  });
  await model.save(out);
  const { validationAuc, notes } = model.info;
  for (const note of notes) progress.say(note);
  const summary = {
    model: variant.name,
    articles: model.articleCount,
    readers: model.readerIds.length,
    validationAuc,
    suspicions,
  };
  console.log(
    options.json
      ? JSON.stringify(summary, null, 2)
      : `${variant.name}: validation AUC ${validationAuc?.toFixed(4) ?? 'unknown'}, on the latest tenth of the log.`,
  );
  progress.say(`Wrote ${out}`);
}
