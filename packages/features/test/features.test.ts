import { listAt, listCount, range, rowOf, selectArticles, toLists } from '@newsloom/core';
import { generateNewsroom } from '@newsloom/datasets';
import { expect, test } from 'vitest';
import { FEATURE_NAMES, FeatureJob, featureSpec, fitFeatures, updateFeatures } from '../src';
import { alignMentions } from '../src/mentions';

test('entities are aligned with the words that name them', async () => {
  const articles = {
    titles: ["New York's mayor visits York, PA"],
    entities: toLists([[0, 1, 2, 3]]),
    surfaceForms: [['New York'], ['York, PA'], ['Eric'], ['mayor']],
  };
  const { titles, mentions } = await alignMentions(
    articles,
    ['york', 'mayor', 'new'],
    Int32Array.of(5, 6, 7, -1),
    {},
  );
  expect([[...titles.values], [...mentions.values]]).toEqual([
    [2, 0, 1, 0, -1, -1],
    [5, 5, -1, 6, 6, 7],
  ]);
});

test.each(FEATURE_NAMES)(
  'the featurizer %s gives a later copy of an article the rows of the original, in place',
  async (name) => {
    const { catalogue } = generateNewsroom({
      articles: 200,
      readers: 5,
      impressions: 10,
      candidates: 4,
      towns: 1,
    });
    const spec = featureSpec({
      textEmbedder: { dimensions: 8 },
      graphEmbedder: { dimensions: 4, epochs: 1 },
    });
    const fitted = await fitFeatures(
      new FeatureJob({ catalogue, fittable: range(150) }, spec, { threads: 1 }),
      [name],
    );
    const { words, topics, knowledge, tfIdf, mentions } = fitted.computed;
    const table = {
      words: words?.titles,
      topics,
      knowledge: knowledge?.entities,
      tfIdf: tfIdf?.tfIdf,
      mentions: mentions?.knowledge.mentions,
    }[name];
    const rows = () =>
      Array.from({ length: table.rows ?? listCount(table) }, (_, row) => [
        ...(table.data ? rowOf : listAt)(table, row),
      ]);
    const before = rows();
    await updateFeatures(
      fitted,
      selectArticles(catalogue.articles, Int32Array.of(7, 190)),
      Int32Array.of(200, 3),
      spec,
      { threads: 1 },
    );
    expect(rows()).toEqual(
      [...before.with(3, before[190]), before[7]].map((row) => row.map((value) => expect.closeTo(value, 5))),
    );
  },
);
