import { InputError } from '@newsloom/core';
import {
  isFolderOrZip,
  isTruthFile,
  nearestLog,
  readDataset,
  readLog,
  readSubmission,
  readTruth,
  type Labelled,
} from '@newsloom/datasets';
import { measureRanks, RANK_METRICS, splitIfPossible, type RankMetric } from '@newsloom/evaluation';
import { ReaderBootstrap } from '@newsloom/metrics';
import { readConfig } from './config';
import { readData } from './data';
import { progress } from './progress';
import { terminalTable } from './report/formats';
import { fixed } from './report/table';

export interface ScoreOptions {
  data?: string;
  submission?: string;
  config?: string;
  json?: boolean;
}

type Named = Labelled & { name: string };

/** The logs that a submission on this data may be for. */
async function logsOf({ data, config }: ScoreOptions): Promise<Named[]> {
  const options = { ...(await readConfig(config)).data, onProgress: progress.update };
  if (data !== undefined && !(await isFolderOrZip(data)))
    return [
      { name: 'log', ...(await ((await isTruthFile(data)) ? readTruth(data) : readLog(data, options))) },
    ];
  const dataset = await (data === undefined
    ? readData(data, options)
    : readDataset(data, { ...options, graph: false }));
  const { parts } = dataset;
  if (parts.length === 0) throw new InputError(`${dataset.name} has no labelled log.`);
  const split = splitIfPossible(dataset);
  return [
    ...(split
      ? (['test', 'validation'] as const).map((part) => ({ ...split[part], name: `${part} part` }))
      : []),
    ...parts.map((log, index) => ({
      ...log,
      name: parts.length > 1 ? `log ${index + 1} of ${parts.length}` : 'whole log',
    })),
  ];
}

export async function score(file: string | undefined, options: ScoreOptions): Promise<void> {
  const path = file ?? options.submission;
  if (path === undefined || (file && options.submission))
    throw new InputError('Name one submission file: newsloom score FILE --data PATH.');
  const log = await nearestLog(path, await logsOf(options));
  const { metrics, aucs } = measureRanks(log, await readSubmission(path, log, log.name), 1);
  const { low, high } = new ReaderBootstrap(log.readers ?? Array.from(log.ids.keys())).interval(aucs);
  const resampled = log.readers ? 'readers' : 'impressions';
  progress.end();
  if (options.json) {
    const aucInterval = { low, high, resampled };
    return console.log(
      JSON.stringify({ log: log.name, impressions: log.ids.length, ...metrics, aucInterval }, null, 2),
    );
  }
  const rows = Object.entries(RANK_METRICS).map(([metric, title]) => [
    title,
    fixed(metrics[metric as RankMetric], 4),
  ]);
  const note = `Resampling ${resampled} gives the AUC a 95% interval from ${fixed(low, 4)} to ${fixed(high, 4)}.`;
  const title = `${log.ids.length.toLocaleString('en')} impressions of the ${log.name}`;
  console.log(`${terminalTable({ id: 'score', title, header: ['Metric', 'Mean'], rows })}\n${note}`);
}
