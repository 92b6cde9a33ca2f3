// The orders that are kept up to date, against sorting everything anew.
import { Random } from '@newsloom/core';
import { generateNewsroom } from '@newsloom/datasets';
import { expect, test } from 'vitest';
import { Activity } from '../src/activity/activity';
import { BY_CLICKS, HALF_LIVES } from '../src/activity/click-counts';

const { articles } = generateNewsroom({ articles: 900, impressions: 1, readers: 1, towns: 1 }).catalogue;
const rows = [...articles.ids.keys()];

test('the most clicked are those of a full sort, also before feedback has settled and under a strict filter', () => {
  const [activity, random, clicks] = [new Activity(articles), new Random(1), []];
  for (let step = 0; step < 3000; step++) {
    const [time, article] = [1.7e12 + 7001 * step, random.below(1 + random.below(900))];
    clicks.push({ time, article });
    activity.record({ time, reader: 0, shown: new Int32Array(), clicked: Int32Array.of(article) });
    if (step % 50 === 0) activity.delayed.release(time);
    if (step % 97 !== 0) continue;
    const counts = new Float64Array(900);
    for (const click of clicks)
      if (click.time <= time - 60_000) counts[click.article] += 2 ** ((click.time - time) / HALF_LIVES[2]);
    for (const isEligible of [() => true, (row) => row % 40 === 39])
      expect(activity.at(time).counts.leaders(BY_CLICKS[2], articles.ids, 15, isEligible)).toEqual(
        rows
          .filter((row) => counts[row] > 0 && isEligible(row))
          .sort((left, right) => counts[right] - counts[left])
          .slice(0, 15),
      );
  }
});

test('the newest are those of a full sort, as dates change', () => {
  const random = new Random(2);
  const own = { ...articles, publishedAt: articles.publishedAt.map(() => 1e12 * random.next()) };
  const activity = new Activity(own);
  for (let step = 0; step < 50; step++) {
    const [changed, time] = [random.below(900), 1e12 * random.next()];
    own.publishedAt[changed] = step % 5 ? time - 1 : NaN;
    activity.update(own, Int32Array.of(changed));
    expect(activity.newest(time, 5, (row) => row % 3 > 0)).toEqual(
      rows
        .filter((row) => row % 3 > 0 && own.publishedAt[row] <= time)
        .sort((left, right) => own.publishedAt[right] - own.publishedAt[left])
        .slice(0, 5),
    );
  }
});
