import type { Impressions } from '@newsloom/core';
import { readSubmission } from '@newsloom/datasets';
import { parse } from 'node:path';
import { measureRanks } from './measure';
import type { Outcome } from './run';
import { checkRowName } from './variants';

const UNKNOWN = NaN;

/** Measures rankings made elsewhere, each given as FILE or NAME=FILE. Files that share a name count as its seeds. */
export async function evaluateSubmissions(
  given: string[],
  test: Impressions,
  takenNames: string[],
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const argument of given) {
    const [, named, path] = /^([\w.-]+)=(.+)$/.exec(argument) ?? [argument, undefined, argument];
    const model = named ?? parse(path.replace(/\.gz$/i, '')).name.replace(/[^\w.-]/g, '_');
    const others = outcomes
      .map(({ run }) => run.model)
      .filter((other) => named === undefined || other !== model);
    checkRowName(model, [...takenNames, ...others]);
    const seed = 1 + outcomes.filter(({ run }) => run.model === model).length;
    const { metrics, ranks, aucs } = measureRanks(test, await readSubmission(path, test), seed);
    const run = {
      model,
      seed,
      live: false,
      test: { ...metrics, pooledAuc: UNKNOWN, acc: UNKNOWN, logLoss: UNKNOWN, calibrationError: UNKNOWN },
      validation: { auc: UNKNOWN },
      seconds: { features: UNKNOWN, fit: UNKNOWN, score: UNKNOWN },
      notes: [
        'Ranked elsewhere. Ranks give no pooled AUC, ACC or log loss, and cannot show whether live clicks were used.',
      ],
    };
    outcomes.push({ run, ranks, byImpression: { auc: aucs } });
  }
  return outcomes;
}
