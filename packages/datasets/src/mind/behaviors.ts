import { InputError, quote, type IdIndex, type Impressions } from '@newsloom/core';
import type { ArticlesBuilder } from '../articles-builder';
import { ImpressionsBuilder } from '../impressions-builder';
import { TimeColumn } from '../times';
import { readRecords, type RecordFormat } from './records';

const BEHAVIORS: RecordFormat = {
  columns: {
    'impression id': /^(impr?(ession)?)?(id|index)$/,
    'reader id': /^(user|reader|u)(id)?$/,
    time: /^(impression)?(time|date|timestamp|datetime)$/,
    history: /history$|^clicked(news|articles)$/,
    candidates: /^(impressions?(news|log|list)?|candidates)$/,
  },
  required: 5,
};
const LABELLED = /-[01]$/;

function idsIn(field: string): string[] {
  return field.match(/\S+/g) ?? [];
}

/** A log is unlabelled, as MIND's test part is, when no candidate on its first line has a label. Its labels are then 0. */
export async function readBehaviors(
  path: string,
  articles: ArticlesBuilder,
  readers: IdIndex,
): Promise<{ log: Impressions; isLabelled: boolean }> {
  const log = new ImpressionsBuilder();
  const times = new TimeColumn();
  let isLabelled = false;
  await readRecords(path, BEHAVIORS, ([id, reader, time, history, shown], line) => {
    if (!/^\S+$/.test(id))
      throw new InputError(`expected an impression id without spaces, found ${quote(id)}.`);
    if (reader === '') throw new InputError('expected a reader id in the second column.');
    times.add(time, line);
    for (const article of idsIn(history)) log.histories.push(articles.rowOf(article));
    const candidates = idsIn(shown);
    if (candidates.length === 0)
      throw new InputError('expected candidates, like N1-0 N2-1, in the fifth column.');
    if (log.count === 0)
      isLabelled = candidates.some(
        (candidate) => LABELLED.test(candidate) && articles.titleOf(candidate) === undefined,
      );
    for (const candidate of candidates) {
      const hasLabel = candidate.length > 2 && LABELLED.test(candidate);
      if (isLabelled && !hasLabel)
        throw new InputError(`expected a candidate that ends in -0 or -1, found ${quote(candidate)}.`);
      if (!isLabelled && hasLabel && articles.titleOf(candidate) === undefined) {
        throw new InputError(
          `found the labelled candidate ${quote(candidate)}, but those on the first line do not end in -0 or -1.`,
        );
      }
      log.addCandidate(
        articles.rowOf(isLabelled ? candidate.slice(0, -2) : candidate),
        Number(isLabelled && candidate.endsWith('1')),
      );
    }
    log.endImpression(id, readers.add(reader));
  });
  return { log: log.build(times.build(path)), isLabelled };
}
