import { TrainedModel } from '@newsloom/recommender';
import { SqliteStore } from '@newsloom/storage';
import { expect, test } from 'vitest';
import { fileWith } from '../../../tools/test-support';
import { click, data, ids, idsOf, start } from './support';

test('with a full disk, a change is refused whole, and the reply, the log and /health say why', async () => {
  const store = new SqliteStore(fileWith('events.db'));
  const { post, call, model, logged } = await start({ database: store });
  store.database.exec('PRAGMA max_page_count = 1');
  const many = (make) => Array.from({ length: 200 }, (_, index) => make(`x${index}`));
  const refused = { code: 503, error: 'The database cannot be written: database or disk is full.' };
  expect(await post('/articles', { articles: many((id) => ({ id, title: 'A title' })) })).toMatchObject(
    refused,
  );
  expect(await post('/events', { events: many((id) => click(id, 'ann', ids[0])) })).toMatchObject(refused);
  expect([model.hasArticle('x0'), model.hasReader('ann'), logged.map(({ msg }) => msg)]).toEqual([
    false,
    false,
    [refused.error],
  ]);
  expect(await call('GET', '/health')).toMatchObject({ ...refused, status: 'failing' });
  expect((await post('/recommend', {})).articles).toHaveLength(10);
  store.database.exec('PRAGMA max_page_count = 100000');
  expect(await call('GET', '/health')).toMatchObject({ code: 200, status: 'ok' });
});

test("an article on which a user's model throws is left out, now and after a restart", async () => {
  const build = () => ({
    fit() {},
    score: ({ candidates }) => new Float32Array(candidates.values.length),
    update({ articles }, rows) {
      if (rows.some((row) => articles.titles[row] === 'Bad')) throw new Error('Bad title');
    },
  });
  const train = () => TrainedModel.train('mine', data, { parts: { models: { mine: { build } } } });
  const first = await start({ model: await train() });
  const articles = [
    { id: 'bad', title: 'Bad', entities: ['Q0'] },
    { id: ids[0], title: 'Bad' },
    { id: 'good', title: 'Good' },
  ];
  expect((await first.post('/articles', { articles })).code).toBe(500);
  const lines = [...first.model.articleLines()];
  expect([lines.length, JSON.parse(lines[0]).title]).toEqual([901, data.catalogue.articles.titles[0]]);
  await first.close();
  const second = await start({ model: await train(), database: first.database });
  expect([
    [...second.model.articleLines()],
    idsOf(await second.post('/recommend', { maxAgeHours: 1 })),
  ]).toEqual([lines, ['good']]);
});
