// After `update`, a model must equal one that is built on the changed catalogue.
import { GraphBuilder, IdIndex, Random, range, toLists, withEntities } from '@newsloom/core';
import { describe, expect, test } from 'vitest';
import { SEMANTIC_NAMES, SemanticRecommender, toOntology } from '../src';

const WORDS = 'dog cat horse bank money river storm rain football doctor ship harbour'.split(' ');
const [ARTICLES, FITTABLE, ENTITIES] = [30, 20, 14];
/** A training reader has clicked it, but it is not fittable. */
const CLICKED = 21;
const ONTOLOGY = toOntology({
  triples: [
    ['dog', 'broader', 'animal'],
    ['cat', 'broader', 'animal'],
    ['storm', 'related', 'rain'],
    ['money', 'exactMatch', 'E3'],
    ['animal', 'exactMatch', 'new 1'],
  ],
  labels: Object.fromEntries([...WORDS, 'animal'].map((word) => [word, word])),
});

/** Seeded articles, and a catalogue that follows them either in place or as a copy. */
function newsroom(inPlace) {
  const random = new Random(7);
  const entityIndex = new IdIndex(Array.from({ length: ENTITIES }, (_, entity) => `E${entity}`));
  const categoryIndex = new IdIndex();
  const builder = new GraphBuilder(entityIndex);
  for (let triple = 0; triple < 24; triple++)
    builder.add(random.pick(entityIndex.ids), random.pick(['P31', 'P17']), random.pick(entityIndex.ids));
  const write = (entities = [], category = random.pick(WORDS.slice(0, 3))) => ({
    title: [0, 1, 2].map(() => random.pick(WORDS)).join(' and '),
    entities: [random.below(ENTITIES), random.below(ENTITIES), ...entities.map((id) => entityIndex.add(id))],
    categories: [categoryIndex.add(category)],
  });
  const stories = Array.from({ length: ARTICLES }, () => write());
  const columns = () => ({
    ids: stories.map((_, row) => `N${row}`),
    titles: stories.map(({ title }) => title),
    entities: toLists(stories.map(({ entities }) => entities)),
    categories: toLists(stories.map(({ categories }) => categories)),
    categoryNames: [...categoryIndex.ids],
    publishedAt: new Float64Array(stories.length),
    describedCount: stories.length,
  });
  const entityIds = [...entityIndex.ids];
  const room = {
    catalogue: { articles: columns(), entityIds, graph: { ...builder.build(), entityIds } },
    set(row, entities, category) {
      stories[row] = write(entities, category);
      const grown = withEntities(room.catalogue, [...entityIndex.ids]);
      if (!inPlace) room.catalogue = { ...grown, articles: columns() };
      else {
        Object.assign(room.catalogue.articles, columns());
        Object.assign(room.catalogue.graph, grown.graph);
        room.catalogue.entityIds = grown.entityIds;
      }
    },
    addTriple(...triple) {
      builder.add(...triple);
      room.catalogue = { ...room.catalogue, graph: builder.build() };
    },
  };
  return room;
}

/** Every article's score and reasons, for readers of old, replaced and new articles. */
async function answersOf(model, count) {
  const histories = [[0, 1, 2], [25, CLICKED, 3], [count - 1], [4, count - 2, count - 1]];
  const requests = {
    readers: Int32Array.of(0, -1, -1, 1),
    histories: toLists(histories),
    tags: toLists([[], [], model.sources.conceptsOf('new 1'), []]),
    candidates: toLists(histories.map(() => range(count))),
  };
  return {
    ...(await model.scoreInDetail(requests)),
    reasons: Array.from(range(count), (article) => model.explain(requests, 3, article)),
  };
}

describe.each([
  ['changed in place', true, {}],
  ['copied', false, {}],
  ['changed in place, with an ontology', true, { ontology: ONTOLOGY }],
])('a catalogue that is %s', (_, inPlace, options) => {
  test.each(SEMANTIC_NAMES)('%s', async (name) => {
    const room = newsroom(inPlace);
    const model = new SemanticRecommender(name, options);
    const train = {
      readers: range(4),
      histories: toLists([
        [0, 1, 5],
        [2, CLICKED],
        [1, 3, 7],
        [8, 9, CLICKED],
      ]),
    };
    await model.fit({ catalogue: room.catalogue, fittable: range(FITTABLE), train });
    // Fills the caches that an update must not leave stale.
    await answersOf(model, ARTICLES);

    const check = async (rows, rebuilds) => {
      const { sources } = model;
      await model.update(room.catalogue, Int32Array.from(rows));
      expect(model.sources !== sources).toBe(rebuilds);
      const count = room.catalogue.articles.ids.length;
      const answers = await answersOf(model, count);
      expect(answers.hasOpinion).toContain(1);
      const snapshot = model.snapshot();
      const restored = new SemanticRecommender(name, options);
      // Without the synsets, it finds them in the titles again.
      await restored.restore({ ...snapshot, synsets: undefined }, structuredClone(room.catalogue));
      expect(answers).toEqual(await answersOf(restored, count));
      expect(snapshot).toEqual(restored.snapshot());
    };
    room.set(30);
    await check([30], false);
    room.set(31, ['new 1', 'new 2'], 'storm');
    room.set(32, ['new 1']);
    await check([32, 31], false);
    room.set(25, ['new 2']);
    room.set(32, ['new 2', 'new 3']);
    await check([25, 32], false);
    room.set(CLICKED, ['new 1']);
    await check([CLICKED], name.startsWith('up'));
    room.set(1, ['new 3']);
    await check([1], true);

    const usesEntities = !['sf-idf', 'sf-idf-plus', 'ss'].includes(name);
    room.addTriple('new 1', 'P31', 'E2');
    await check([], usesEntities);
    // More new entities than there is room for.
    room.set(
      26,
      Array.from({ length: 1100 }, (_, entity) => `many ${entity}`),
    );
    room.set(26, ['many 1099']);
    room.set(33, ['many 1099']);
    await check([26, 33], usesEntities);
  });
});
