import { InputError, type Dataset } from '@newsloom/core';
import { suspicionsOf } from '@newsloom/datasets';
import { TrainedModel } from '@newsloom/recommender';
import { encoderOf, withEncoder } from '@newsloom/models';
import type { Comparison } from '@newsloom/server';
import { readConfig } from '../config';
import { readData } from '../data';
import type { VariantOptions } from '../options';
import { prepareFile } from '../output';
import { progress } from '../progress';
import { suspicious } from '../report/facts';
import { chooseVariants } from '../variants';

export interface TrainOptions extends VariantOptions {
  model?: string;
  out: string;
  from?: string;
  database?: string;
  days?: number;
  ifNoWorse?: boolean;
  seed: number;
  threads?: number;
  cache: string | false;
  json?: boolean;
}

/** The model that is served with the database, if the options ask to learn from one. */
function servedModelOf({ from, database, days, ifNoWorse }: TrainOptions): string | undefined {
  const path = from ?? /^(.+)\.db$/.exec(database ?? '')?.[1];
  if (path === undefined && (database || days || ifNoWorse))
    throw new InputError('To learn from a database, name the model that is served with it in --from.');
  return path;
}

function verdictOf({ clicks, before, after, isNoWorse }: Comparison): string {
  const [was, is] = [before, after].map((rate) => rate.toFixed(3));
  return `On ${clicks} of the latest clicks, its hit rate is ${is} and the served model's ${was}.${isNoWorse ? '' : ' That is worse, so nothing was written.'}`;
}

export async function train(options: TrainOptions): Promise<void> {
  const { out, seed, threads, cache } = options;
  const [config, served] = [await readConfig(options.config), servedModelOf(options)];
  const [variant, ...others] = chooseVariants(
    { ...options, models: options.model ?? 'boosted-live' },
    config,
  );
  if (others.length > 0)
    throw new InputError(
      '--model needs one model, without a search. Let bench choose, and give its settings here.',
    );
  await prepareFile(out, /^NEWSLOOM/, 'a model');
  const summary = { model: variant.name, suspicions: [] as string[] };

  function learn(dataset: Dataset, old?: TrainedModel): Promise<TrainedModel> {
    const isChosen = options.model ?? options.newsEncoder ?? options.userEncoder ?? options.predictor;
    const chosen = { ...variant.settings, name: variant.model };
    // A model from day zero gives way to the default once there are clicks.
    const keepsOld = old && !isChosen && old.info.settings.name !== 'content-based';
    const encoder = options.encoder ?? (old && !isChosen ? encoderOf(old.info.settings) : undefined);
    const { name, ...settings } = withEncoder(keepsOld ? old.info.settings : chosen, encoder);
    if (keepsOld) summary.model = name;
    summary.suspicions = dataset.parts.length > 0 ? suspicionsOf(dataset) : [];
    for (const note of [...dataset.notes, ...summary.suspicions.map(suspicious)]) progress.say(note);
    progress.subject = `${summary.model}:`;
    const controls = { threads, onProgress: progress.update };
    return TrainedModel.train(name, dataset, {
      ...settings,
      ...controls,
      seed,
      parts: variant.parts,
      cacheFolder: cache || undefined,
    });
  }

  async function learnFromDatabase(from: string): Promise<{ model: TrainedModel; comparison?: Comparison }> {
    const { databaseOf, retrain, withStore } = await import('./database');
    const own = { days: options.days, compare: options.ifNoWorse, parts: config.parts, threads };
    return withStore(databaseOf({ ...options, from }), (store) => retrain(from, store, learn, own));
  }

  const { model, comparison } = served
    ? await learnFromDatabase(served)
    : {
        model: await learn(await readData(options.data, { ...config.data, needsLog: false })),
        comparison: undefined,
      };
  const isKept = comparison?.isNoWorse ?? true;
  if (isKept) await model.save(out);
  const { validationAuc, notes, settings } = model.info;
  const isDayZero = settings.name === 'content-based' && model.info.trainedUntil === 0;
  if (isDayZero) summary.model = settings.name;
  for (const note of notes) progress.say(note);
  const counts = { articles: model.articleCount, readers: model.readerIds.length };
  console.log(
    options.json
      ? JSON.stringify({ ...summary, ...counts, validationAuc, comparison }, null, 2)
      : isDayZero
        ? `${summary.model}: ${counts.articles} articles, and no clicks yet.`
        : `${summary.model}: validation AUC ${validationAuc?.toFixed(4) ?? 'unknown'}, on the latest tenth of the log.`,
  );
  if (comparison) progress.say(verdictOf(comparison));
  if (isKept) progress.say(`Wrote ${out}`);
}
