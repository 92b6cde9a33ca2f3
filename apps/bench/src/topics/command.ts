import { writeAtomically } from '@newsloom/core';
import { readTitles, type ColumnNames } from '@newsloom/datasets';
import { basename, join, resolve } from 'node:path';
import { html, page } from '../html';
import { prepareFolder } from '../output';
import { progress } from '../progress';
import { csv, htmlTable } from '../report/formats';
import { TITLE_LENGTH } from '../text';
import { analyse, type Analysis } from './analysis';
import { MAX_DOTS, topicMap } from './map';

export interface TopicsOptions extends ColumnNames {
  data: string;
  out?: string;
  topics?: number;
  minSize: number;
  seed: number;
  threads?: number;
  json?: boolean;
}

const TOPICS_TO_PRINT = 20;

function mapPage(
  name: string,
  titles: readonly string[],
  { mapped, positions, topics, found }: Analysis,
): string {
  const articles = Array.from(mapped, (article) => ({ topic: topics[article], title: titles[article] }));
  const rows = found.map(({ topic, size, words, typical }) => [
    String(topic),
    String(size),
    words.join(', '),
    typical[0].title.slice(0, TITLE_LENGTH),
  ]);
  return page(
    `Topics in ${name}`,
    html`<p>
        The map shows ${Math.min(MAX_DOTS, mapped.length)} of ${titles.length} articles, coloured by topic.
        Similar titles lie close together. Point at a dot to read its title.
      </p>
      ${topicMap(
        positions,
        articles,
        found.map(({ words }) => words),
      )}
      ${htmlTable({ header: ['Topic', 'Articles', 'Words', 'Typical title'], rows })}`,
  );
}

export async function topics(options: TopicsOptions): Promise<void> {
  const { ids, titles, notes = [] } = await readTitles(options.data, options);
  for (const note of notes) progress.say(note);
  const folder = await prepareFolder(options.out);
  const analysis = await analyse({ ids, titles }, options, {
    seed: options.seed,
    threads: options.threads,
    onProgress: progress.update,
  });
  const { found, similarities } = analysis;
  const unassigned = ids.length - analysis.mapped.length;

  const json = JSON.stringify({ formatVersion: 1, articles: ids.length, unassigned, topics: found }, null, 2);
  const data = ids.map((id, article) => [
    id,
    analysis.topics[article],
    Number(similarities[article].toFixed(4)),
    titles[article],
  ]);
  const files = {
    'assignments.csv': csv(['id', 'topic', 'similarity', 'title'], data),
    'map.html': mapPage(basename(resolve(options.data)), titles, analysis),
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
