import { writeAtomically } from '@newsloom/core';
import { readTitles, type ColumnNames } from '@newsloom/datasets';
import { basename, join, resolve } from 'node:path';
import { prepareFolder } from '../output';
import { progress } from '../progress';
import { csv } from '../report/formats';
import { analyse, type AnalysisOptions } from './analysis';
import { mapPage } from './map';

export interface TopicsOptions extends ColumnNames, AnalysisOptions {
  data: string;
  out?: string;
  seed: number;
  threads?: number;
  json?: boolean;
}

const TOPICS_TO_PRINT = 20;

export async function topics(options: TopicsOptions): Promise<void> {
  const articles = await readTitles(options.data, options);
  const { ids, titles, notes = [] } = articles;
  for (const note of notes) progress.say(note);
  const folder = await prepareFolder(options.out);
  const analysis = await analyse(articles, options, {
    seed: options.seed,
    threads: options.threads,
    onProgress: progress.update,
  });
  const { found, similarities, periods } = analysis;
  const unassigned = ids.length - analysis.mapped.length;

  const json = JSON.stringify(
    {
      formatVersion: 1,
      articles: ids.length,
      unassigned,
      period: periods?.unit,
      periods: periods?.starts,
      topics: found,
    },
    null,
    2,
  );
  const data = ids.map((id, article) => [
    id,
    analysis.topics[article],
    Number(similarities[article].toFixed(4)),
    titles[article],
  ]);
  const files = {
    'assignments.csv': csv(['id', 'topic', 'similarity', 'title'], data),
    'map.html': mapPage(basename(resolve(options.data)), articles, analysis),
    'topics.json': `${json}\n`,
  };
  for (const [name, content] of Object.entries(files)) await writeAtomically(join(folder, name), content);

  const largest = found
    .slice(0, TOPICS_TO_PRINT)
    .map(
      ({ topic, size, words }) =>
        `${String(topic).padStart(5)} ${String(size).padStart(9)}  ${words.slice(0, 8).join(', ')}`,
    );
  const counts = `Articles: ${ids.length}. Topics: ${found.length}. Without a known word, and so with topic -1: ${unassigned}.`;
  console.log(options.json ? json : ['Topic  Articles  Words', ...largest, counts].join('\n'));
  progress.say(`Wrote ${Object.keys(files).join(', ')} to ${folder}`);
}
