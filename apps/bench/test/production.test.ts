import { generateNewsroom } from '@newsloom/datasets';
import { TrainedModel } from '@newsloom/recommender';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../tools/test-support';
import { start } from './command';

test('serve retrains on a schedule and takes the result, and a backup of it serves the same', async () => {
  const [folder, data] = [
    folderWith(),
    generateNewsroom({ articles: 200, readers: 30, impressions: 100, candidates: 6, towns: 1 }),
  ];
  await (await TrainedModel.train('most-clicked', data)).save(join(folder, 'news.model'));
  const serve = async (...words) => {
    const service = start(['serve', '--from', 'news.model', '--port', '0', ...words], folder);
    const [, url] = await service.says(/at (http:\S+),/);
    const post = async (path, body) =>
      (
        await fetch(url + path, {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify(body),
        })
      ).json();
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
