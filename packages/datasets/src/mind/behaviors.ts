import { detached, InputError, quote, type Impressions } from '@newsloom/core';
import { ImpressionsBuilder } from '../impressions-builder';
import type { Reading } from '../reading';
import { TimeColumn } from '../times';
import { IdLists } from './id-lists';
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
/** NeMig's log has no times. */
const UNTIMED: RecordFormat = {
  columns: Object.fromEntries(Object.entries(BEHAVIORS.columns).filter(([name]) => name !== 'time')),
  required: 4,
};
const IMPRESSIONS_PER_BATCH = 8192;
const LABELLED = /.-[01]$/;

/**
 * A log is unlabelled, as MIND's test part is, when no candidate on its first line has a label. Its labels are then 0.
 * With `onBatch`, the result holds only what follows the last batch.
 */
export async function readBehaviors(
  path: string,
  { articles, readers, options }: Reading,
  { hasTimes = true, onBatch }: { hasTimes?: boolean; onBatch?: (log: Impressions) => Promise<void> } = {},
): Promise<{ log: Impressions; isLabelled: boolean }> {
  const newTimes = (): TimeColumn => new TimeColumn({ dateOrder: options.dateOrder, isMind: true });
  let [log, times, isFirst] = [new ImpressionsBuilder(), newTimes(), true];
  const lists = new IdLists((id) => articles.rowOf(id));
  let isLabelled = false;
  const showsLabel = (candidate: string): boolean =>
    LABELLED.test(candidate) && articles.titleOf(candidate) === undefined;

  const handOver = async (): Promise<void> => {
    if (!onBatch || log.count < IMPRESSIONS_PER_BATCH) return;
    await onBatch(log.build(times.build(path)));
    [log, times] = [new ImpressionsBuilder(), newTimes()];
  };

  await readRecords(
    path,
    hasTimes ? BEHAVIORS : UNTIMED,
    (fields, line) => {
      const [id, reader, time, history, shown] = hasTimes ? fields : fields.toSpliced(2, 0, '');
      if (!/^\S+$/.test(id))
        throw new InputError(`expected an impression id without spaces, found ${quote(id)}.`);
      if (reader === '') throw new InputError('expected a reader id in the second column.');
      if (shown === '') throw new InputError('expected candidates, like N1-0 N2-1, in the last column.');
      times.add(time, line);
      for (let at = 0, count = lists.read(history, false); at < count; at++)
        log.histories.push(lists.rows[at]);
      const labelled = isLabelled || !/-[01]/.test(shown) ? undefined : shown.split(/\s+/).find(showsLabel);
      if (labelled && !isFirst)
        throw new InputError(
          `found the labelled candidate ${quote(labelled)}, but those on the first line do not end in -0 or -1.`,
        );
      isLabelled ||= labelled !== undefined;
      for (let at = 0, count = lists.read(shown, isLabelled); at < count; at++) {
        if (isLabelled && lists.labels[at] < 0)
          throw new InputError(
            `expected a candidate that ends in -0 or -1, found ${quote(shown.split(/[\0- ]+/)[at])}.`,
          );
        log.addCandidate(lists.rows[at], Math.max(0, lists.labels[at]));
      }
      log.endImpression(detached(id), readers.add(detached(reader)));
      isFirst = false;
    },
    handOver,
  );
  return { log: log.build(times.build(path)), isLabelled };
}
