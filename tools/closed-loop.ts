// Generated readers can click only what a model serves, and the model hears only of that. It shows mechanisms, not accuracy.
import { labelsAt, listAt, Random } from '@newsloom/core';
import { generateNewsroom, recordOf } from '@newsloom/datasets';
import { TrainedModel } from '@newsloom/recommender';

/** The logarithms of how much likelier a click is: as planted in the newsroom, for a good article, and for clicking nothing. */
const UTILITY = { beat: 2.5, town: 3.5, good: 3, nothing: 7 };
const SIZES = { articles: 600, readers: 300, impressions: 5000, candidates: 10, towns: 4 };
/** As in the ten days of training. */
const PER_DAY = { visits: 500, articles: 25 };
const DAYS = 4;

/** One article in ten is good, which nothing but its clicks gives away. */
const isGood = (id: string): boolean => id.endsWith('3');

/** The Gumbel-max trick. */
function choose(utilities: number[], random: Random): number {
  const drawn = utilities.map((utility) => utility - Math.log(-Math.log(random.next())));
  return drawn.indexOf(Math.max(...drawn));
}

/** Reach is the share of the readers who like a new article's beat that were shown it, for the articles of the first two days. */
export type LoopResult = Record<'clicksPerVisit' | 'reachOfGood' | 'reachOfOthers', number>;

/** Trains on ten days of a newsroom, and serves the next four. */
export async function closedLoop(name: string, seed: number, settings: object = {}): Promise<LoopResult> {
  const [newsroom, later] = [seed, seed + 1000].map((own) => generateNewsroom({ ...SIZES, seed: own }));
  const { ids } = newsroom.catalogue.articles;
  const stories = new Map(ids.map((id, row) => [id, newsroom.stories[row]]));
  const likes = (reader: number, id: string): boolean =>
    newsroom.tastes[reader].beats.includes(stories.get(id)?.beat ?? -1);
  const utilityOf = (reader: number, id: string): number =>
    UTILITY.beat * Number(likes(reader, id)) +
    UTILITY.town *
      Number(stories.get(id)?.namesTown && stories.get(id)?.town === newsroom.tastes[reader].town) +
    UTILITY.good * Number(isGood(id));
  const [[log], random] = [newsroom.parts, new Random(seed)];
  log.readers.forEach((reader, impression) => {
    const utilities = Array.from(listAt(log.candidates, impression), (row) => utilityOf(reader, ids[row]));
    labelsAt(log, impression).fill(0)[choose(utilities, random)] = 1;
  });

  const model = await TrainedModel.train(name, newsroom, { ...settings, seed });
  const shownTo = new Map<string, Set<number>>();
  let clicks = 0;
  for (let visit = 0; visit < DAYS * PER_DAY.visits; visit++) {
    const time = model.info.trainedUntil + ((visit + 1) * 86_400_000) / PER_DAY.visits;
    const number = (visit * PER_DAY.articles) / PER_DAY.visits;
    if (Number.isInteger(number)) {
      const [id, row] = [`later${number}`, SIZES.articles - 1 - number];
      const { title, category } = recordOf(later.catalogue, row);
      await model.addArticles([{ id, title, category, published: time - 1000 }]);
      stories.set(id, later.stories[row]);
      if (number < 2 * PER_DAY.articles) shownTo.set(id, new Set());
    }
    // Every model gets the same readers and draws.
    const draws = new Random(seed, visit);
    const who = draws.below(SIZES.readers);
    const reader = newsroom.readerIds[who];
    const shown = (await model.recommend({ reader, at: time })).map(({ id }) => id);
    const choice = choose([...shown.map((id) => utilityOf(who, id)), UTILITY.nothing], draws);
    await model.record([{ reader, time, shown, clicked: shown.slice(choice, choice + 1) }]);
    clicks += Number(choice < shown.length);
    for (const id of shown) shownTo.get(id)?.add(who);
  }
  model.dispose();
  const [reachOfGood, reachOfOthers] = [true, false].map((wanted) => {
    const articles = [...shownTo].filter(([id]) => isGood(id) === wanted);
    const audience = articles.flatMap(([id, readers]) =>
      [...newsroom.tastes.keys()].filter((who) => likes(who, id)).map((who) => readers.has(who)),
    );
    return audience.filter(Boolean).length / audience.length;
  });
  return { clicksPerVisit: clicks / (DAYS * PER_DAY.visits), reachOfGood, reachOfOthers };
}

if (import.meta.main) {
  const seeds = [1, 2, 3];
  const rows = await Array.fromAsync(['boosted-live', 'nrteh', 'most-clicked'], async (model) => {
    const results = await Array.fromAsync(seeds, (seed) => closedLoop(model, seed));
    const keys = Object.keys(results[0]) as (keyof LoopResult)[];
    const means = keys.map((key) => [
      key,
      (results.reduce((sum, result) => sum + result[key], 0) / seeds.length).toFixed(3),
    ]);
    return { model, ...Object.fromEntries(means) };
  });
  console.table(rows);
}
