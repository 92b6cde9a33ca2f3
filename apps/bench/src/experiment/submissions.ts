import { outcomesOf, type Impressions } from '@newsloom/core';
import { readSubmission } from '@newsloom/datasets';
import { rankingMetrics } from '@newsloom/metrics';
import { parse } from 'node:path';
import type { Outcome } from './run';
import { checkRowName } from './variants';

const UNKNOWN = NaN;

/** Rankings made elsewhere, each given as FILE or NAME=FILE. Files under one name count as its seeds. */
export async function judgeSubmissions(
  given: string[],
  test: Impressions,
  taken: string[],
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const argument of given) {
    const [, named, path] = /^([\w.-]+)=(.+)$/.exec(argument) ?? [argument, undefined, argument];
    const model = named ?? parse(path.replace(/\.gz$/i, '')).name.replace(/[^\w.-]/g, '_');
    const others = outcomes
      .map(({ run }) => run.model)
      .filter((other) => named === undefined || other !== model);
    checkRowName(model, [...taken, ...others]);
    const seed = 1 + outcomes.filter(({ run }) => run.model === model).length;
    const { ranks, ...ranking } = rankingMetrics(outcomesOf(test, await readSubmission(path, test)), {
      seed,
    });
    const run = {
      model,
      seed,
      test: { ...ranking, pooledAuc: UNKNOWN, acc: UNKNOWN, logLoss: UNKNOWN },
      validation: { auc: UNKNOWN },
      seconds: { features: UNKNOWN, fit: UNKNOWN, score: UNKNOWN },
      notes: ['Ranked elsewhere. Ranks give no pooled AUC, ACC or log loss.'],
    };
    outcomes.push({ run, ranks });
  }
  return outcomes;
}
