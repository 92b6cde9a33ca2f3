// Ekstra Bladet's EB-NeRD. Its total_* and next_* columns describe the future, and article_id is not the label.
import { InputError, IntBuffer, take, type Impressions } from '@newsloom/core';
import { join } from 'node:path';
import type { Folder } from './folder';
import { copyHistories } from './histories';
import { ImpressionsBuilder } from './impressions-builder';
import type { Format, Reading } from './reading';
import { Columns } from './tables/columns';
import { readParquet } from './tables/parquet';
import { Table } from './tables/table';
import { idOf, listIn, textOf } from './tables/values';
import { TimeColumn } from './times';

export const EBNERD_LOG = /^behaviou?rs\.parquet$/i;

const needed = (name: string): { names: string[]; required: true } => ({ names: [name], required: true });
const hint = (): string => "EB-NeRD's files have it.";
const HISTORY = new Columns({ reader: needed('user_id'), clicks: needed('article_id_fixed') }, {}, hint);
const BEHAVIORS = new Columns(
  {
    id: needed('impression_id'),
    reader: needed('user_id'),
    time: needed('impression_time'),
    shown: needed('article_ids_inview'),
    clicked: { names: ['article_ids_clicked'] },
  },
  {},
  hint,
);

function fileIn(part: Folder, name: string, pattern: RegExp): string {
  const path = part.one(pattern);
  if (!path) throw new InputError(`${join(part.path, name)}: no such file. Each part of EB-NeRD has one.`);
  return path;
}

/** With `onBatch`, the result holds only what follows the last batch. */
async function readPart(
  part: Folder,
  reading: Reading,
  onBatch?: (log: Impressions) => Promise<void>,
): Promise<{ log: Impressions; isLabelled: boolean }> {
  const { articles, readers } = reading;
  const rowsOf = (list: unknown): number[] =>
    listIn(list, 'articles').map((id) => articles.rowOf(idOf(id, 'article id')));
  const [buffer, starts, ends]: [IntBuffer, number[], number[]] = [new IntBuffer(), [], []];
  const history = new Table(fileIn(part, 'history.parquet', /^history\.parquet$/i), HISTORY, (row) => {
    const reader = readers.add(idOf(row.reader, 'reader id'));
    starts[reader] = buffer.length;
    for (const article of rowsOf(row.clicks)) buffer.push(article);
    ends[reader] = buffer.length;
  });
  await readParquet(history);

  const [path, clicks] = [fileIn(part, 'behaviors.parquet', EBNERD_LOG), buffer.toArray()];
  let [builder, times, strays] = [new ImpressionsBuilder(), new TimeColumn(), 0];
  const takeLog = (): Impressions => {
    const log = builder.build(times.build(path));
    [builder, times] = [new ImpressionsBuilder(), new TimeColumn()];
    return {
      ...log,
      histories: copyHistories(clicks, take(starts, log.readers), take(ends, log.readers), reading),
    };
  };
  const behaviors = new Table(
    path,
    BEHAVIORS,
    (row, line) => {
      const [shown, clicked] = [rowsOf(row.shown), rowsOf(row.clicked)];
      for (const article of shown) builder.addCandidate(article, Number(clicked.includes(article)));
      strays += clicked.filter((article) => !shown.includes(article)).length;
      times.add(textOf(row.time, 'time'), line);
      builder.endImpression(idOf(row.id, 'impression id'), readers.add(idOf(row.reader, 'reader id')));
    },
    onBatch && (() => onBatch(takeLog())),
  );
  await readParquet(behaviors);
  reading.addTables('histories', [history]);
  reading.addTables('impressions', [behaviors]);
  reading.noteCount(strays, `Clicks in ${path} on articles that were not in view, which are left out`);
  return { log: takeLog(), isLabelled: behaviors.found.has('clicked') };
}

/** `plain` reads the articles. */
export function ebnerdFormat(plain: Format, parts: Folder[]): Format {
  return {
    ...plain,
    logFiles: parts.flatMap((part) => part.one(EBNERD_LOG) ?? []),
    readArticles(reading) {
      reading.keepsFields = false;
      return plain.readArticles(reading);
    },
    submissionName: 'predictions.txt',
    async readLogs(reading) {
      for (const part of parts)
        reading.addLog(fileIn(part, 'behaviors.parquet', EBNERD_LOG), await readPart(part, reading));
    },
    async streamLastLog(reading, onBatch) {
      await onBatch((await readPart(parts[parts.length - 1], reading, onBatch)).log);
    },
  };
}
