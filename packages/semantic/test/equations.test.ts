// The survey's equations, on examples worked by hand. An article is written as its entities, and a triple as "head relation tail".
import { range, toLists } from '@newsloom/core';
import { expect, test } from 'vitest';
import { SEMANTIC_NAMES, SemanticModel, SemanticRecommender, SynsetSimilarity, toOntology } from '../src';

const { log, sqrt, exp, hypot } = Math;
const near = (value) => expect.closeTo(value, 5);

function create(name, articles, triples = [], options = {}, more = {}) {
  const data = {
    articles: articles.map((own, row) => ({
      id: String(row),
      title: more.titles?.[row] ?? 'dog',
      entities: own.split(' ').filter(Boolean),
    })),
    triples: triples.map((triple) => triple.split(' ')),
    ...more,
  };
  return SemanticModel.create(name, data, options);
}

/** Each other article's score, by its row; none for one that the model has nothing to say about. */
async function scores(model, reader = { history: ['0'] }) {
  return Object.fromEntries((await (await model).recommend(reader)).map(({ id, score }) => [id, score]));
}

// a is in two of the four articles, and b and c in one each, so their IDFs are ln 2 and 2·ln 2.
const FOUR = ['a a b', 'a c', 'd', ''];

test('7 to 9, CF-IDF', async () => {
  // (2, 2, 0) against (1, 0, 2)
  expect(await scores(create('cf-idf', FOUR))).toEqual({ 1: near(2 / sqrt(8) / sqrt(5)) });
});

test('12 to 15, CF-IDF+: a concept that is reached twice keeps its larger weight', async () => {
  const model = create('cf-idf-plus', FOUR, ['a r d', 'b s d'], { relationWeights: { r: 0.5, s: 0.25 } });
  // The profile is a 2, b 2, d max(1, 0.5). Article 1 is a 1, c 2, d 0.5.
  expect(await scores(model)).toEqual({ 1: near(2.5 / 3 / hypot(1, 2, 0.5)), 2: near(1 / 3) });
});

test('22 and 23, OF-IDF with a like and a dislike', async () => {
  const model = await create('of-idf', [...FOUR, 'a', 'a', 'e', 'e'], [], { like: 2, dislike: -0.5 });
  // In units of ln 2, the articles 0, 1 and 2 are (a 1, b 1.5), (a 1, c 3) and (d 3).
  const [{ score }] = await model.recommend(
    { history: ['0', '1'], liked: ['1'], disliked: ['2'] },
    { candidates: ['4'] },
  );
  expect(score).toEqual(near(3 / hypot(3, 1.5, 6, 1.5)));
});

test('3 and 4, context and spreading, and a social tag', async () => {
  const model = create('cantador', ['a', 'b', 'x', 'c'], ['a r x', 'b r x'], {
    spreading: 0.5,
    decay: 0.5,
    lasting: 0.25,
  });
  // P is a 1, b 1, so x gets 1 − 0.5². C is a 0.25, b 0.5, so x gets 1 − 0.875 · 0.75.
  const expected = (0.25 * 0.75) / hypot(1, 1, 0.75) + (0.75 * 0.34375) / hypot(0.25, 0.5, 0.34375);
  expect(await scores(model, { history: ['0', '1'] })).toEqual({ 2: near(expected) });
  expect(await scores(model, { tags: ['C'] })).toEqual({ 3: near(0.25) });
});

test('5 and 6, UP and UP-q', async () => {
  const articles = ['a', 'b', 'c', 'd', 'b d', 'a c'];
  const histories = [['0', '1'], ['0', '1'], ['0'], ['2', '3'], ['2', '3']];
  const run = (name) =>
    scores(create(name, articles, [], { layers: 2 }, { histories }), { history: ['0', '5'] });
  // The layers are {a, b} and {c, d}. In the first, the reader's similarities are 1/√2, 1/√2 and 1, so b gets 1 / (√2 + 1).
  const [b, d] = [1 / (sqrt(2) + 1), 1 / sqrt(2)];
  expect(await run('up')).toMatchObject({ 1: near(b), 3: near(d), 4: near((b + d) / 2) });
  expect(await run('up-q')).toEqual({ 1: near(b), 4: near(b) });
});

test('16 to 21 and 40, PMI, and the blend of two scores from 0 to 1', async () => {
  const articles = ['a', 'b', 'a b', 'c', 'b c', 'd', 'e', 'e'];
  // PMI(a, a) = ln 4, PMI(a, b) = ln(8 / 6), and a never meets c.
  const pmi = { 1: log(4 / 3), 2: (log(4) + log(4 / 3)) / 2, 4: log(4 / 3) / 2 };
  const blended = await scores(create('bing-cf-idf-plus', articles, [], { alpha: 0.3 }));
  expect(blended).toEqual({ 1: near((0.3 * pmi[1]) / pmi[2]), 2: near(1), 4: near((0.3 * pmi[4]) / pmi[2]) });
  expect(await scores(create('bing-ss', articles, [], { alpha: 1, topEntityPairs: 1 }))).toEqual({
    1: near(pmi[1]),
    2: near(log(4)),
    4: near(pmi[1]),
  });
  const coOccurrence = { total: 100, count: () => 5, together: () => 1 };
  expect((await scores(create('bing-ss', articles, [], { alpha: 1, coOccurrence })))[5]).toEqual(
    near(log(4)),
  );
});

test('24 to 26, Getahun', async () => {
  // N(a) = {a, x, y} and N(b) = {b, x}. Over (a, b, c), the texts are (1, 1/2, 1) and (1/3, 1, 1).
  const expected = (1 / 3 + 1 / 2 + 1) / hypot(1, 1 / 2, 1) / hypot(1 / 3, 1, 1);
  expect(await scores(create('getahun', ['a c', 'b c', 'd'], ['a r x', 'a r y', 'b r x']))).toEqual({
    1: near(expected),
  });
});

test('27 and 28, RSR and RSR 2', async () => {
  const [articles, triples, reader] = [
    ['a', 'a b', 'x', 'b', 'z'],
    ['a r x', 'b r y', 'z r x'],
    { history: ['0', '1'] },
  ];
  // The ranks are a 1.9, b 0.8, x 0.9 and y 0.3. Less the lowest, they sum to 2.7.
  expect(await scores(create('rsr', articles, triples), reader)).toEqual({
    2: near(0.6 / 2.7),
    3: near(0.5 / 2.7),
  });
  expect((await scores(create('rsr-2', articles, triples), reader))[4]).toEqual(near(0.6 / 2.7));
  expect(await scores(create('rsr', ['a b', 'a']))).toEqual({ 1: near(0.5) });
});

const CHAIN = ['low P31 mid', 'mid P279 top', 'top P279 root', 'twin P31 mid'];

test("29, ePaper's five matches", async () => {
  const articles = ['mid', 'low', 'top', 'root', 'mid', 'low other'];
  expect(await scores(create('epaper', articles, CHAIN))).toEqual({
    1: near(0.4),
    2: near(0.7),
    3: near(0.4),
    4: near(1),
    5: near(0.4),
  });
  expect((await scores(create('epaper', articles, CHAIN), { history: ['2', '5'] }))[1]).toEqual(near(1 / 3));
  expect((await scores(create('epaper', articles, CHAIN), { history: ['2'] }))[1]).toEqual(near(0.2));
});

test('30, Magellan', async () => {
  // a is the top. x is 1 hop away with prestige rank 1, y 1 hop with rank 2, and b 2 hops with rank 3.
  const model = create('magellan', ['a b', 'x x', 'y', 'b', 'z'], ['a r x', 'a r y', 'b r x'], {
    strength: 0.5,
  });
  expect(await scores(model)).toEqual({ 1: near(2 * 0.5), 2: near(0.5 / 2), 3: near(0.25 / 2 / 3) });
});

test('42 to 44, OBSM', async () => {
  // H is 4. low and twin are 2 apart, below an ancestor of depth 2. Their weights are ln 4 and half of that.
  const similarity = (exp(2) / (exp(2) + 1)) * (-log(2 / 8) / log(8));
  expect(await scores(create('obsm', ['low', 'twin z', '', ''], CHAIN))).toEqual({
    1: near((similarity * (2 / (1 + exp(0.5)))) / 2),
  });
});

test('45 and 46, SED, plain and weighted, with the path as its reason', async () => {
  const [articles, triples] = [
    ['a', 'b z', 'x', 'z'],
    ['a r x', 'b r x'],
  ];
  const model = await create('sed', articles, triples, {}, { labels: { a: 'Ada', x: ['Ex', 'X'] } });
  // From the candidate, b is 2 away and z at the cap of 3. From the click, a is 2 away.
  expect(await scores(model)).toEqual({ 1: near(-(2.5 + 2) / 2), 2: near(-1) });
  expect(model.explain({ history: ['0'] }, '1')).toEqual([
    { kind: 'path', ids: ['a', 'x', 'b'], labels: ['Ada', 'Ex', 'b'], weight: 1 },
  ]);
  // N(a) = {a, x} and N(x) = {x}, so an edge costs a half.
  expect(await scores(create('sed', articles, triples, { weighted: true }))).toEqual({
    1: near(-(2 + 1) / 2),
    2: near(-0.5),
  });
});

const titled = (name, titles, options) =>
  create(
    name,
    titles.map(() => ''),
    [],
    options,
    { titles },
  );

test('10 and 11, SF-IDF, joins synonyms and forms, and chooses a sense by its gloss', async () => {
  const model = await titled('sf-idf', [
    'The Cars',
    'an automobile',
    'the bank of the river',
    'the bank of the money',
    'the banks of the water',
  ]);
  expect(await scores(model)).toEqual({ 1: near(1) });
  expect(Object.keys(await scores(model, { history: ['2'] }))).toEqual(['4']);
  expect((await model.similar('0'))[0].reasons).toMatchObject([
    { kind: 'synset', labels: ['car, auto, automobile'] },
  ]);
});

test('SF-IDF+ reaches a hypernym', async () => {
  const model = titled('sf-idf-plus', ['a poodle', 'a dog', 'a table'], {
    synsetWeight: 0,
    relationWeights: { hypernym: 0.5 },
  });
  // The poodle brings the dog, and the dog its two hypernyms.
  expect(await scores(model)).toEqual({ 1: near(0.5 / hypot(1, 0.5) / hypot(1, 0.5, 0.5)) });
});

test('31 to 33 and 39, SS, over the pairs of one part of speech', async () => {
  const similarity = await SynsetSimilarity.load();
  const [dog, cat, table] = ['dog', 'cat', 'table'].map(
    (word) => similarity.wordNet.sensesOf(word, 'noun')[0],
  );
  const [close, far] = [cat, table].map((other) => similarity.between('lin', dog, other));
  const titles = ['a happy dog', 'the cat and the table'];
  expect(await scores(titled('ss', titles, { measure: 'lin' }))).toEqual({ 1: near((close + far) / 2) });
  const top = create(
    'bing-ss',
    ['a', 'b'],
    [],
    { measure: 'lin', topSynsetPairs: 1, alpha: 0.25 },
    { titles },
  );
  expect(await scores(top)).toEqual({ 1: near(0.75 * close) });
});

test('on text that is not English, the WordNet models say so', async () => {
  await expect(
    titled('sf-idf', ['Færgen kommer senere end ventet', 'Stor brand lukker motorvejen']),
  ).rejects.toThrow('needs English titles');
});

test('an ontology is reached through labels, categories and classes', async () => {
  const ontology = toOntology({
    triples: [
      ['c:tennis', 'skos#broader', 'c:sport'],
      ['c:player', 'skos#exactMatch', 'Q1'],
    ],
    labels: { 'c:tennis': 'tennis', 'c:sport': 'sport', 'c:player': 'athlete' },
  });
  const articles = [
    { id: 'title', title: 'Tennis Athletes Strike' },
    { id: 'category', title: 'Late', category: 'sports' },
    { id: 'class', title: 'Late', entities: ['Q2'] },
    { id: 'none', title: 'Late' },
  ];
  const model = await SemanticModel.create(
    'epaper',
    { articles, triples: [['Q2', 'P31', 'Q1']] },
    { ontology },
  );
  expect((await model.similar('title')).map(({ id, reasons }) => [id, reasons[0].labels])).toEqual([
    ['class', ['athlete']],
    ['category', ['tennis', 'sport']],
  ]);
});

test.each(SEMANTIC_NAMES)(
  '%s explains, ranks like articles and takes a minimum, on a graph with a cycle and a hub',
  async (name) => {
    const hub = Array.from({ length: 100_000 }, (_, tail) => `hub r n${tail}`);
    const triples = [...hub, 'a P31 hub', 'b P31 hub', 'hub P279 loop', 'loop P279 hub', 'a P279 a', 'a r b'];
    const more = { titles: ['dog bites', 'dog barks', 'cat sleeps', 'rain'], histories: [['0', '1'], ['1']] };
    const model = await create(
      name,
      ['a hub', 'a b hub', 'b', 'c'],
      triples,
      name.startsWith('up') ? { layers: 1 } : {},
      more,
    );
    const [best] = await model.similar('0');
    expect([best.id, best.reasons.length > 0, best.reasons[0].labels.length]).toEqual([
      '1',
      true,
      best.reasons[0].ids.length,
    ]);
    expect(await model.similar('0', { minScore: best.score + 0.01 })).toEqual([]);
    expect(await model.recommend({})).toEqual([]);
  },
);

test('weights are fitted on validation data, unless they are given', async () => {
  // The clicked article is reached by r, and the other by s.
  const { graph } = toOntology({
    triples: [
      ['a', 'r', 'b'],
      ['a', 's', 'c'],
    ],
  });
  const articles = {
    ids: ['0', '1', '2'],
    titles: ['', '', ''],
    entities: toLists([[0], [1], [2]]),
    describedCount: 3,
  };
  const validation = {
    ids: ['1'],
    readers: range(1),
    times: [0],
    histories: toLists([[0]]),
    candidates: toLists([[1, 2]]),
    labels: Uint8Array.of(1, 0),
  };
  const fit = async (options) => {
    const model = new SemanticRecommender('cf-idf-plus', options);
    await model.fit({
      catalogue: { articles, graph, entityIds: graph.entityIds },
      fittable: range(3),
      validation,
    });
    const [clicked, other] = await model.score(validation);
    return Math.sign(clicked - other);
  };
  expect([await fit({}), await fit({ relationWeights: { r: 0.1, s: 0.2 } })]).toEqual([1, -1]);
  expect(() => new SemanticRecommender('ss', { mesure: 'lin' })).toThrow('Did you mean "measure"?');
  expect(() => new SemanticRecommender('sed', { hops: 9 })).toThrow('sed.hops is 9');
});
