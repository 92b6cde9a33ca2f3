import type { FileAccount } from '@newsloom/core';
import { inspectDataset, type Inspection } from '@newsloom/datasets';
import { splitIfPossible } from '@newsloom/evaluation';
import Table from 'cli-table3';
import { relative } from 'node:path';
import { readConfig } from './config';
import { readData } from './data';
import { progress } from './progress';
import { SPLITS, suspicious } from './report/facts';
import { count } from './report/table';
import { oneLine } from './text';

export interface InspectOptions {
  data?: string;
  config?: string;
  json?: boolean;
}

const share = (part: number, whole: number = 1): string => `${((100 * part) / whole).toFixed(1)}%`;

function rowsOf({ split, test, coverage, ...data }: Inspection): string[][] {
  return [
    ['Readers', count(data.readers)],
    ['Articles', count(data.articles)],
    ['Impressions', count(data.impressions)],
    ['Words per title', data.wordsPerTitle.toFixed(2)],
    ['Entities per title', data.entitiesPerTitle.toFixed(2)],
    ['Triples', count(data.triples)],
    ['Clicks', count(data.clicks)],
    ['Articles shown', data.exposures === null ? 'not known' : count(data.exposures)],
    ...(data.likes + data.dislikes > 0
      ? [['Likes, dislikes', `${count(data.likes)}, ${count(data.dislikes)}`]]
      : []),
    ['Time range', data.from ? `${data.from} to ${data.to}` : 'no times'],
    split
      ? [
          SPLITS[split.method],
          `${count(split.train)} to train, ${count(split.validation)} to validate, ${count(split.test)} to test`,
        ]
      : ['Split', 'too few labelled impressions'],
    ...(test
      ? [
          ['Test impressions of new readers', share(test.unknownReaders, test.impressions)],
          ['Test candidates that are new articles', share(test.newCandidates, test.candidates)],
        ]
      : []),
    ['Titles with an entity', share(coverage.titles)],
    [
      'Mentions with triples, a vector, a label',
      [coverage.graph, coverage.vectors, coverage.labels].map((part) => share(part)).join(', '),
    ],
  ];
}

function accountLine(
  { path, content, rows, columns, unusedColumns = [], fields = [], skipped = {} }: FileAccount,
  folder: string,
): string {
  const name = relative(folder, path);
  if (rows === undefined) return `${name}: ${content ? 'read' : 'not read'}.`;
  const used = Object.entries(columns ?? {}).map(([role, column]) =>
    role === column ? role : `${column} as ${role}`,
  );
  const left = Object.values(skipped).reduce((sum, each) => sum + each, 0);
  const unused = unusedColumns.length > 0 ? ` Not used: ${unusedColumns.join(', ')}.` : '';
  return `${name}: ${count(rows)} rows of ${content}${left > 0 ? `, ${count(left)} left out` : ''}. Columns: ${used.join(', ')}.${fields.length > 0 ? ` Kept as fields: ${fields.join(', ')}.` : ''}${unused}`;
}

export async function inspect(options: InspectOptions): Promise<void> {
  const dataset = await readData(options.data, (await readConfig(options.config)).data);
  const { name, notes, files = [] } = dataset;
  const inspection = inspectDataset(dataset, splitIfPossible(dataset));
  progress.end();
  if (options.json) return console.log(JSON.stringify({ name, ...inspection, notes, files }, null, 2));
  const table = new Table({ style: { head: [], border: [], compact: true } });
  table.push(...rowsOf(inspection));
  const { suspicions } = inspection;
  console.log(
    [
      name,
      table.toString(),
      ...files.map((file) => oneLine(accountLine(file, options.data ?? ''))),
      ...notes,
      ...(suspicions.length > 0 ? suspicions.map(suspicious) : ['Nothing looks suspicious.']),
    ].join('\n'),
  );
}
