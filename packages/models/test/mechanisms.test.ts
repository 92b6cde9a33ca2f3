// The generated newsroom plants a taste for each mechanism. These tests show that each one finds its own.
import { listAt, withoutLabels } from '@newsloom/core';
import { generateNewsroom, splitDataset } from '@newsloom/datasets';
import { Doc2Vec } from '@newsloom/doc2vec';
import { auc } from '@newsloom/metrics';
import { TopicModel } from '@newsloom/topic-cluster';
import { beforeAll, expect, test } from 'vitest';
import { adjustedRandIndex } from '../../../tools/quality';
import { createRecommender } from '../src';

const newsroom = generateNewsroom({ articles: 4000, impressions: 4000 });
const { stories, tastes } = newsroom;
const split = splitDataset(newsroom);

test('the planted topics are recovered', async () => {
  const plain = stories.flatMap(({ isClickbait }, article) => (isClickbait ? [] : [article]));
  const titles = plain.map((article) => newsroom.catalogue.articles.titles[article]);
  const vectors = await (await Doc2Vec.fit(titles, { dimensions: 64, threads: 2 })).infer(titles);
  // Headlines share phrases, so each beat comes out as several topics, which merging joins.
  const model = await (await TopicModel.fit(vectors)).mergeTo(15, vectors);
  expect(
    adjustedRandIndex(
      model.assignment.topics,
      plain.map((article) => stories[article].beat),
    ),
  ).toBeGreaterThan(0.85);
});

/** How well the scores of a model with these options tell each planted taste from its foil. */
async function plantedAucs(userEncoder) {
  const model = createRecommender('nrteh', {
    userEncoder,
    textEmbedder: { dimensions: 64 },
    graphEmbedder: { epochs: 200 },
    training: { learningRate: 0.01, l2: 0, epochs: 8, patience: 8 },
  });
  await model.fit(split, { threads: 2 });
  const scores = await model.score(withoutLabels(split.test));
  const shown = [...split.test.readers].flatMap((reader, impression) =>
    Array.from(listAt(split.test.candidates, impression), (article) => ({
      ...stories[article],
      taste: tastes[reader],
    })),
  );
  const aucOf = (isJudged, isLiked) =>
    auc(
      shown.filter(isJudged).map((item) => Number(isLiked(item))),
      scores.filter((_, at) => isJudged(shown[at])),
    );
  return {
    town: aucOf(
      ({ namesTown }) => namesTown,
      ({ town, taste }) => town === taste.town,
    ),
    beat: aucOf(
      ({ beat, taste }) => [...taste.beats, taste.decoy].includes(beat),
      ({ beat, taste }) => beat !== taste.decoy,
    ),
  };
}

let whole;
beforeAll(async () => void (whole = await plantedAucs({})));

test("without propagation, the taste for a town two hops from a reader's clicks weakens", async () => {
  const without = await plantedAucs({ hops: 0 });
  // Not all of it: TransE already puts a firm's vector near its town's.
  expect(whole.town).toBeGreaterThan(0.8);
  expect(without.town).toBeLessThan(whole.town - 0.03);
});

test('without attention, clickbait is taken for interest', async () => {
  const without = await plantedAucs({ attention: false });
  expect(whole.beat).toBeGreaterThan(0.7);
  expect(without.beat).toBeLessThan(whole.beat - 0.15);
});
