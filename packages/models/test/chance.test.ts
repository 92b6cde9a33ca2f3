// In these logs nothing can be known in time, so a model above chance has seen what it should not.
import { outcomesOf, Random } from '@newsloom/core';
import { generateNewsroom, readDataset, splitDataset, writeArticles } from '@newsloom/datasets';
import { meanAuc } from '@newsloom/metrics';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../tools/test-support';
import { parquetOf } from '../../datasets/test/support';
import { createRecommender, isPreset, listChoices, scoreLogs } from '../src';

const [START, MINUTE] = [Date.UTC(2024, 0, 1), 60_000];
const TINY = {
  textEmbedder: { dimensions: 6, epochs: 1 },
  graphEmbedder: { dimensions: 3, epochs: 1 },
  training: { epochs: 1, historyLength: 4 },
};
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const csv = (header, rows) => [header, ...rows].join('\n');

/** Five of 200 articles are shown, and one is clicked, all evenly at random. */
function randomImpressions(random) {
  return times(1500, (index) => {
    const shown = random.shuffle(times(200, (row) => `N${row + 1}`)).slice(0, 5);
    return {
      id: index + 1,
      reader: random.below(60),
      time: START + MINUTE * index,
      shown,
      click: random.pick(shown),
    };
  });
}

/** Each gives its number of articles, and the files of its log. */
const LOGS = {
  'clicks alone': (random) => [
    3000,
    {
      'events.csv': csv(
        'reader,article,time',
        times(4500, (index) => [random.below(450), `N${1 + random.below(3000)}`, START + 2 * MINUTE * index]),
      ),
    },
  ],
  'impressions whose clicks come four hours later': (random) => {
    const rows = times(400, (round) => {
      const shown = times(5, (place) => `N${5 * round + place + 1}`);
      const click = random.pick(shown);
      return times(10, (turn) => {
        const [id, reader, time] = [
          10 * round + turn,
          random.below(400),
          START + MINUTE * (20 * round + 2 * turn),
        ];
        return [
          ...shown.map((article) => [reader, article, time, id, 0]),
          [reader, click, time + 240 * MINUTE, id, 1],
        ];
      });
    });
    return [2000, { 'events.csv': csv('reader,article,time,impression,clicked', rows.flat(2)) }];
  },
  MIND: (random) => {
    const lines = randomImpressions(random).map(({ id, reader, time, shown, click }) =>
      [
        id,
        `U${reader}`,
        new Date(time).toISOString(),
        `N${reader + 1}`,
        shown.map((article) => `${article}-${Number(article === click)}`).join(' '),
      ].join('\t'),
    );
    return [200, { 'behaviors.tsv': lines.join('\n') }];
  },
  'EB-NeRD': (random) => [
    200,
    {
      'history.parquet': parquetOf(
        times(60, (reader) => ({ user_id: reader, article_id_fixed: [`N${reader + 1}`] })),
      ),
      'behaviors.parquet': parquetOf(
        randomImpressions(random).map(({ id, reader, time, shown, click }) => ({
          impression_id: id,
          user_id: reader,
          impression_time: new Date(time),
          article_ids_inview: shown,
          article_ids_clicked: [click],
        })),
      ),
    },
  ],
};

test.each(Object.keys(LOGS))('every model is at chance on %s', async (format) => {
  const [articles, files] = LOGS[format](new Random(1));
  const folder = folderWith(files);
  const { catalogue } = generateNewsroom({ articles, readers: 1, impressions: 1, towns: 1 });
  catalogue.articles.publishedAt.fill(NaN);
  await writeArticles(join(folder, format === 'MIND' ? 'news.tsv' : 'articles.jsonl'), catalogue);
  const { entityIds, relationIds, offsets, relations, tails } = catalogue.graph;
  const triples = entityIds.flatMap((head, node) =>
    times(offsets[node + 1] - offsets[node], (edge) => [
      head,
      relationIds[relations[offsets[node] + edge]],
      entityIds[tails[offsets[node] + edge]],
    ]),
  );
  writeFileSync(join(folder, 'graph.csv'), csv('head,relation,tail', triples));
  const { test: later, ...data } = splitDataset(await readDataset(folder));
  const cacheFolder = folderWith();
  const aucs = {};
  for (const name of Object.keys(listChoices().models)) {
    const settings = isPreset(name)
      ? TINY
      : name === 'nrteh-live'
        ? { content: TINY, epochs: 3 }
        : name.startsWith('boosted')
          ? { content: TINY }
          : {};
    const model = createRecommender(name, { ...settings, cacheFolder });
    await model.fit(data, { threads: 1 });
    const [, { scores }] = await scoreLogs(model, data.train, [data.validation, later], { threads: 1 });
    aucs[name] = meanAuc(outcomesOf(later, scores));
    model.dispose?.();
  }
  // Chance has a standard error of 0.02 on 300 impressions, and of 0.04 on 80 rounds. The leaks gave 0.70 and 0.95.
  const margin = format.includes('four hours') ? 0.13 : 0.07;
  expect(Object.entries(aucs).filter(([, auc]) => !(Math.abs(auc - 0.5) < margin))).toEqual([]);
});
