// Every model, on every shape of plain files that it accepts: train, save, and use it in another process.
import { isInputError, listAt, owners } from '@newsloom/core';
import { generateNewsroom, readDataset, recordOf } from '@newsloom/datasets';
import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { folderWith } from '../../../tools/test-support';
import { isPreset, RANKERS } from '@newsloom/models';
import { listChoices, TrainedModel } from '../src';

const newsroom = generateNewsroom({ articles: 80, readers: 12, impressions: 120, candidates: 4, towns: 1 });
const TINY = {
  textEmbedder: { dimensions: 6, epochs: 2 },
  graphEmbedder: { dimensions: 3, epochs: 2 },
  training: { epochs: 1 },
};
const toLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');

function filesWithout(lacking) {
  const {
    catalogue,
    parts: [log],
    readerIds,
  } = newsroom;
  const {
    graph,
    articles: { ids },
  } = catalogue;
  const articles = ids.map((id, row) => {
    const { title, category, subcategory, entities, publishedAt } = recordOf(catalogue, row);
    return {
      id,
      title,
      ...(!lacking.includes('categories') && { category, subcategory }),
      ...(!lacking.includes('entities') && { entities: entities.map((entity) => entity.id) }),
      ...(!lacking.includes('dates') && { published: publishedAt }),
    };
  });
  const events = Array.from(owners(log.candidates.offsets), (impression, position) => ({
    reader: readerIds[log.readers[impression]],
    article: ids[log.candidates.values[position]],
    time: log.times[impression],
    clicked: log.labels[position],
  })).filter(({ clicked }) => clicked || !lacking.includes('impressions'));
  const triples = Array.from(owners(graph.offsets), (head, edge) =>
    [
      graph.entityIds[head],
      graph.relationIds[graph.relations[edge]],
      graph.entityIds[graph.tails[edge]],
    ].join('\t'),
  );
  return {
    'articles.jsonl': toLines(articles),
    'events.jsonl': toLines(events),
    ...(!lacking.includes('graph') && { 'graph.tsv': triples.join('\n') }),
  };
}

async function use(model, history) {
  await model.addArticles([{ id: 'new', title: 'Star striker signs before cup final', published: 1.704e12 }]);
  const [recommended, [added]] = [
    await model.recommend({ history, top: 3, explain: true }),
    await model.recommend({ history, candidates: ['new'] }),
  ];
  return [...recommended, added].map(({ score }) => score);
}

const IN_ANOTHER_PROCESS = `
  import { TrainedModel } from '@newsloom/recommender';
  const [history, ...paths] = process.argv.slice(1);
  const scores = [];
  for (const path of paths) scores.push(await (${use})(await TrainedModel.load(path, { threads: 1 }), history.split(',')));
  console.log(JSON.stringify(scores));`;

test.each([
  ['nothing', 41],
  ['graph', 39],
  ['graph, entities', 22],
  ['categories, dates', 41],
  ['times', 37],
  ['impressions', 41],
  ['graph, entities, categories, dates, impressions', 22],
])('data that lacks %s serves %i models', async (lacking, count) => {
  const folder = folderWith(filesWithout(lacking));
  const dataset = await readDataset(folder);
  // Only MIND's format may leave the times out.
  if (lacking === 'times')
    dataset.parts = [{ ...dataset.parts[0], feedback: undefined, times: dataset.parts[0].times.fill(NaN) }];
  const history = Array.from(listAt(dataset.parts[0].candidates, 0), (row) => `N${row + 1}`);
  const expected = new Map();
  for (const name of Object.keys(listChoices().models)) {
    const settings = isPreset(name)
      ? TINY
      : name === 'nrteh-live'
        ? { content: TINY, epochs: 1 }
        : RANKERS.includes(name)
          ? { content: TINY }
          : {};
    const model = await TrainedModel.train(name, dataset, { ...settings, threads: 1 }).catch((error) => {
      if (!isInputError(error) || !/needs|no times/.test(error.message)) throw error;
    });
    if (!model) continue;
    const path = join(folder, `${name}.model`);
    await model.save(path);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expected.set(
      path,
      (await use(model, history)).map((score) => expect.closeTo(score, 4)),
    );
    model.dispose();
  }
  const words = ['--input-type=module', '-e', IN_ANOTHER_PROCESS, history.join(), ...expected.keys()];
  const { stdout } = await promisify(execFile)(process.execPath, words, { cwd: import.meta.dirname });
  expect(JSON.parse(stdout)).toEqual([...expected.values()]);
  expect(expected.size).toBe(count);
});
