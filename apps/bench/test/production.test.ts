import { generateNewsroom } from '@newsloom/datasets';
import { TrainedModel } from '@newsloom/recommender';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../tools/test-support';
import { start } from './command';

const postingTo = (url) => async (path, body) =>
  (
    await fetch(url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    })
  ).json();

test('serve retrains on a schedule and takes the result, and a backup of it serves the same', async () => {
  const [folder, data] = [
    folderWith(),
    generateNewsroom({ articles: 200, readers: 30, impressions: 100, candidates: 6, towns: 1 }),
  ];
  await (await TrainedModel.train('most-clicked', data)).save(join(folder, 'news.model'));
  const serve = async (...words) => {
    const service = start(['serve', '--from', 'news.model', '--port', '0', ...words], folder);
    const [, url] = await service.says(/at (http:\S+),/);
    const post = postingTo(url);
    return { ...service, post };
  };
  const first = await serve('--retrain-hours', '0.0003');
  await first.says(/No model was retrained.*0 clicks/);
  const { ids } = data.catalogue.articles;
  const events = Array.from({ length: 400 }, (_, index) => ({
    ...{ id: `c${index}`, type: 'click', reader: `reader-${index}` },
    ...{ article: ids[index % 8], time: Date.now() - 60_000 * (400 - index) },
  }));
  await first.post('/events', { events });
  await first.says(
    /no worse, and is taken.*A new model is being served|A new model is being served.*no worse, and is taken/s,
  );

  const query = { reader: 'reader-3', at: Date.now() };
  const backup = await start(['backup', '--database', 'news.model.db', '--out', 'safe/copy.db'], folder)
    .ended;
  expect(backup.stderr).toContain('Copied 400 changes');
  expect(await (await serve('--database', 'safe/copy.db')).post('/recommend', query)).toEqual(
    await first.post('/recommend', query),
  );

  first.child.kill();
  const { status, stderr } = await first.ended;
  expect([status, stderr.includes('reader-')]).toEqual([0, false]);
  for (const line of stderr.trim().split('\n')) expect(JSON.parse(line)).toHaveProperty('level');
});

test('a feed alone becomes a service, with a pretrained encoder that also reads added articles', async () => {
  const items = ['Striker signs for the champions', 'Central bank lifts interest rates'].map(
    (title, id) => `<item><guid>a${id}</guid><title>${title}</title></item>`,
  );
  const folder = folderWith({
    'feed.xml': `<rss version="2.0"><channel><title>News</title>${items.join('')}</channel></rss>`,
  });
  const trained = await start(
    [
      'train',
      '--data',
      'feed.xml',
      '--encoder',
      'sentence-transformers/all-MiniLM-L6-v2',
      '--out',
      'news.model',
    ],
    folder,
  ).ended;
  expect(trained.stdout, trained.stderr).toBe('content-based: 2 articles, and no clicks yet.\n');
  const [, url] = await start(['serve', '--from', 'news.model', '--port', '0'], folder).says(
    /at (http:\S+),/,
  );
  const post = postingTo(url);
  await post('/articles', {
    articles: [{ id: 'new', title: 'Today', body: '<p>Borrowing costs climb again</p>' }],
  });
  expect((await post('/similar', { article: 'new' })).articles.map(({ id }) => id)).toEqual(['a1', 'a0']);
  expect((await post('/recommend', { top: 1 })).articles).toMatchObject([{ id: 'new', probability: null }]);
});
