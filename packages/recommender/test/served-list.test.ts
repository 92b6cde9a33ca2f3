// What a list from the catalogue holds, whatever the model.
import { listAt } from '@newsloom/core';
import { datasetFrom, generateNewsroom, splitForTraining } from '@newsloom/datasets';
import { describe, expect, test } from 'vitest';
import { closedLoop } from '../../../tools/closed-loop';
import { TrainedModel } from '../src';
import { pathTo } from '../src/explain/graph-path';
import { freshHoursOf } from '../src/pipeline/freshness';

const HOUR = 3_600_000;
const SMALL = {
  textEmbedder: { dimensions: 24, epochs: 8 },
  graphEmbedder: { dimensions: 8, epochs: 3 },
  training: { epochs: 1 },
};
const SETTINGS = {
  nrteh: SMALL,
  boosted: { content: SMALL },
  'nrteh-live': { content: SMALL },
  'boosted-live': { content: SMALL },
};
const newsroom = (sizes) =>
  generateNewsroom({ articles: 900, readers: 60, impressions: 600, candidates: 6, towns: 2, ...sizes });
const data = newsroom();
const { ids, titles, publishedAt } = data.catalogue.articles;
const history = Array.from(listAt(data.parts[0].histories, 7), (row) => ids[row]);
const END = data.parts[0].times.at(-1);
const idsOf = (articles) => articles.map(({ id }) => id);
const train = (name, dataset = data) => TrainedModel.train(name, dataset, { ...SETTINGS[name], threads: 1 });

describe('freshness', () => {
  test("lasts as long as the log's clicks do", async () => {
    const articles = Array.from({ length: 21 }, (_, id) => ({ id, title: `Title ${id}`, published: 1.7e12 }));
    const hoursFor = async (gap) => {
      const events = articles.map(({ id }) => ({
        reader: id % 3,
        clicked: true,
        impression: id,
        article: id,
        time: 1.7e12 + id * gap * HOUR,
      }));
      const { catalogue, parts } = await datasetFrom({
        articles,
        events: events.flatMap((event) => [
          event,
          { ...event, article: (event.article + 1) % 21, clicked: false },
        ]),
      });
      return freshHoursOf(catalogue.articles, parts);
    };
    // Of 21 clicks, the eleventh is the median.
    expect([await hoursFor(1), await hoursFor(24)]).toEqual([10, 240]);
  });

  test.each(['nrteh', 'tf-idf', 'boosted', 'popular'])(
    'keeps old articles from the list of %s, unless asked for',
    async (name) => {
      const model = await train(name);
      const oldest = async (query) =>
        Math.max(
          ...(await model.recommend({ history, at: END, ...query })).map(
            ({ id }) => END - publishedAt[ids.indexOf(id)],
          ),
        ) / HOUR;
      // The newsroom shows an article for 60 hours.
      expect(await oldest({})).toBeLessThan(60);
      expect(await oldest({ fresh: false })).toBeGreaterThan(60);
      expect(await oldest({ candidates: ids.slice(100, 120) })).toBeGreaterThan(200);
    },
  );

  test.each(['nrteh', 'most-clicked', 'boosted-live'])(
    'a quiet or small catalogue fills the list of %s',
    async (name) => {
      const model = await train(name);
      const at = END + 1000 * HOUR;
      await model.addArticles([{ id: 'lone', title: 'Quiet week ends', published: at - HOUR }]);
      const served = idsOf(await model.recommend({ history, at }));
      expect([served.length, served[0]]).toEqual([10, 'lone']);
      await model.removeArticles(ids.filter((_, row) => row % 100 !== 99));
      const left = ['lone', ...ids.filter((id, row) => row % 100 === 99 && !history.includes(id))];
      expect(idsOf(await model.recommend({ history, at })).sort()).toEqual(left.sort());
    },
  );
});

test.each(['nrteh', 'most-clicked', 'boosted-live'])(
  '%s serves one article of a story, and none of a story that was read',
  async (name) => {
    const model = await train(name);
    const query = { history, at: END, explore: 0 };
    const [best] = await model.recommend(query);
    const copy = { title: `${best.title.toUpperCase()}!`, category: best.category, published: END - 1000 };
    const copies = Array.from({ length: 30 }, (_, index) => ({ ...copy, id: `copy${index}` }));
    await model.addArticles(copies);
    await model.record(copies.map(({ id }) => ({ reader: id, time: END - 70_000, clicked: [id] })));
    const ofStory = async (more) => {
      const served = await model.recommend({ ...query, ...more });
      expect(served).toHaveLength(10);
      return served.filter(({ id }) => id === best.id || id.startsWith('copy')).length;
    };
    expect([await ofStory({}), await ofStory({ history: [...history, best.id] })]).toEqual([1, 0]);
    expect(await ofStory({ distinct: false })).toBeGreaterThan(1);
    expect(await ofStory({ candidates: idsOf(copies) })).toBe(10);
  },
);

test.each(['nrteh', 'nrms', 'tf-idf', 'boosted-live', 'most-clicked'])(
  'words that are new since training count for %s',
  async (name) => {
    const model = await TrainedModel.train(name, data, {
      ...(name === 'nrms' ? SMALL : SETTINGS[name]),
      threads: 1,
    });
    const headlines = {
      zebra: 'Zebra escapes aquarium',
      pope: 'Pope visits Mongolia',
      found: 'Zebra that escaped aquarium found',
    };
    await model.addArticles(
      Object.entries(headlines).map(([id, title]) => ({
        id,
        title,
        category: data.catalogue.articles.categoryNames[0],
        published: END,
      })),
    );
    const similar = await model.similar({ article: 'zebra', top: 1000, distinct: false });
    expect(similar[0].id).toBe('found');
    expect(similar.find(({ id }) => id === 'pope').score).toBeLessThan(0.3);
    if (name !== 'most-clicked' && name !== 'boosted-live')
      expect(idsOf(await model.recommend({ history: [...history, 'zebra'], top: 3 }))).toContain('found');
  },
);

test.each(['nrteh', 'boosted-live'])(
  "%s's probabilities add up to the clicks of its own kind of list",
  async (name) => {
    const all = newsroom({ impressions: 4000, readers: 400 });
    const [log] = all.parts;
    const { train: early } = splitForTraining(all);
    const model = await train(name, { ...all, parts: [early] });
    const sums = { served: 0, hits: 0, given: 0 };
    const sumOf = (articles) => articles.reduce((sum, { probability }) => sum + probability, 0);
    for (let at = early.ids.length; at < log.ids.length; at++) {
      const [reader, time] = [all.readerIds[log.readers[at]], log.times[at]];
      const shown = Array.from(listAt(log.candidates, at), (row) => ids[row]);
      const clicked = shown.filter((_, place) => log.labels[6 * at + place]);
      const served = await model.recommend({ reader, at: time });
      sums.served += sumOf(served);
      sums.hits += Number(idsOf(served).includes(clicked[0]));
      sums.given += sumOf(await model.rank({ reader, at: time, candidates: shown }));
      await model.record([{ reader, time, shown, clicked }]);
    }
    const visits = log.ids.length - early.ids.length;
    expect(sums.hits / visits).toBeLessThan(0.5);
    expect(Math.abs(sums.served - sums.hits) / visits).toBeLessThan(0.08);
    expect(Math.abs(sums.given / visits - 1)).toBeLessThan(0.1);
  },
);

test('a new article is shown as often as its propensity says, until it has had its chance', async () => {
  const model = await train('most-clicked');
  const at = END + HOUR;
  const added = Array.from({ length: 20 }, (_, index) => ({
    id: `new${index}`,
    title: `Word${index}`,
    published: END,
  }));
  await model.addArticles(added);
  const lists = () =>
    model.recommendEach(
      Array.from({ length: 4000 }, (_, reader) => ({ reader: `r${reader}`, at, explore: 0.4 })),
    );
  const [served, usual] = [(await lists()).flat(), await model.recommend({ at, explore: 0 })];
  for (const [id, entries] of Map.groupBy(served, ({ id }) => id)) {
    const expected = id.startsWith('new') ? 0.4 / 20 : id === usual[9].id ? 0.6 : 1;
    expect(new Set(entries.map(({ propensity }) => propensity.toFixed(6)))).toEqual(
      new Set([expected.toFixed(6)]),
    );
    expect(Math.abs(entries.length / 4000 - expected)).toBeLessThanOrEqual(
      4 * Math.sqrt((expected * (1 - expected)) / 4000),
    );
  }
  expect(new Set(idsOf(served)).size).toBe(30);
  await model.record(
    Array.from({ length: 110 }, () => ({ reader: null, time: END + 1000, shown: ['new3'] })),
  );
  expect(idsOf((await lists()).flat())).not.toContain('new3');
});

test('in a closed loop, boosted-live earns more clicks than most-clicked, and a good new article reaches its audience', async () => {
  const [ours, simple] = [
    await closedLoop('boosted-live', 11, { content: SMALL }),
    await closedLoop('most-clicked', 11),
  ];
  expect(ours.clicksPerVisit).toBeGreaterThan(1.3 * simple.clicksPerVisit);
  expect(ours.reachOfGood).toBeGreaterThan(Math.max(0.3, 1.1 * ours.reachOfOthers, simple.reachOfGood));
});

describe('reasons', () => {
  test('follow the signals that raised the score', async () => {
    const [byTaste, byClicks] = [
      await train('boosted-live', newsroom({ impressions: 3000 })),
      await train('most-clicked'),
    ];
    const served = await byTaste.recommend({ history, explain: true });
    const because = served
      .flatMap(({ explanation }) => explanation.reasons)
      .flatMap((reason) => /^Because you read “(.*)”$/.exec(reason)?.[1] ?? []);
    expect(because.length).toBeGreaterThan(3);
    expect(history.map((id) => titles[ids.indexOf(id)])).toEqual(expect.arrayContaining(because));

    await byClicks.record(
      Array.from({ length: 20 }, () => ({ reader: null, time: END, clicked: [ids[890]] })),
    );
    const [best] = await byClicks.recommend({ history, at: END + 60_000, explain: true });
    expect([best.id, best.explanation.reasons]).toEqual([ids[890], ['Much read in the last hour']]);
  });

  test('a path is a sentence, and one through a hub is no reason', async () => {
    const people = Array.from(
      { length: 40 },
      (_, index) => `Person ${String.fromCharCode(65 + index / 8, 97 + (index % 8))}`,
    );
    const { catalogue } = await datasetFrom({
      articles: people.map((name, id) => ({ id, title: `${name} speaks`, entities: [name] })),
      events: [0, 1].map((article) => ({ reader: 0, article, time: 1.7e12, clicked: article })),
      triples: [
        ...people.map((head) => ({ head, relation: 'country', tail: 'United States' })),
        ...people.slice(0, 2).map((head) => ({ head, relation: 'member of', tail: 'Chess Club' })),
      ],
    });
    const clicks = [{ row: 0, weight: 1 }];
    expect(pathTo(catalogue, clicks, 1).sentence).toBe(
      'You read about Person Aa: Person Aa is member of Chess Club, and Person Ab is member of Chess Club',
    );
    expect(pathTo(catalogue, clicks, 2)).toBeUndefined();
  });
});

test('boosted-live falls back where the log has no times, and says so', async () => {
  const untimed = newsroom();
  untimed.parts[0].times.fill(NaN);
  const { settings, notes } = (await train('boosted-live', untimed)).info;
  expect([settings.name, notes[0]]).toEqual(['boosted', expect.stringContaining('no times')]);
});
