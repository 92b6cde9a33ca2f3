import { Random, rowOf } from '@newsloom/core';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { abortingAt, eventLoopTurns, fileWith } from '../../../tools/test-support';
import { GraphEmbedding, readVec, subgraph, toGraph, tripleSets, writeVec } from '../src';
import { filteredRank } from '../src/evaluation';

/** A 12 by 12 grid, whose relations are steps: exactly what a translation can learn. */
const STEPS = { right: [1, 0], up: [0, 1], diagonal: [1, 1], leap: [2, 1] };
const grid = new Random(1).shuffle(
  Array.from({ length: 144 }, (_, cell) => [cell % 12, Math.floor(cell / 12)]).flatMap(([x, y]) =>
    Object.entries(STEPS).flatMap(([name, [dx, dy]]) =>
      x + dx < 12 && y + dy < 12 ? [[`${x},${y}`, name, `${x + dx},${y + dy}`]] : [],
    ),
  ),
);
const [held, seen] = [grid.slice(0, 40), grid.slice(40)];

describe.each(['transe', 'transh', 'transr', 'transd'])('%s', (model) => {
  test.each(['margin', 'softmax', 'self-adversarial'])(
    'predicts held-out links with the %s loss',
    async (loss) => {
      const embedding = await GraphEmbedding.fit(seen, { model, loss, dimensions: 16, epochs: 300 });
      expect(embedding.losses.at(-1)).toBeLessThan(embedding.losses[0]);
      // Chance is 0.07. TransR's matrices overfit so few triples when each meets one negative.
      expect((await embedding.evaluate(held)).hitsAt10).toBeGreaterThan(
        model === 'transr' && loss === 'margin' ? 0.4 : 0.7,
      );
    },
  );

  test('saves and loads', async () => {
    const [embedding, path] = [
      await GraphEmbedding.fit(seen, { model, loss: 'softmax', dimensions: 6, epochs: 3 }),
      fileWith('model.bin'),
    ];
    await embedding.save(path);
    expect((await GraphEmbedding.load(path)).predictHeads('up', '3,3')).toEqual(
      embedding.predictHeads('up', '3,3'),
    );
  });
});

test('distances and filtered metrics follow from the vectors, which have length 1', async () => {
  const embedding = await GraphEmbedding.fit(seen, { dimensions: 10, epochs: 20 });
  const { names, vectors } = embedding.entities;
  expect(Math.hypot(...rowOf(vectors, 7))).toBeCloseTo(1, 5);
  const distance = ([head, relation, tail]) => {
    const [h, r, t] = [
      embedding.entityVector(head),
      embedding.relationVector(relation),
      embedding.entityVector(tail),
    ];
    return h.reduce((sum, value, axis) => sum + (value + r[axis] - t[axis]) ** 2, 0);
  };
  const [{ entity, distance: found }] = embedding.predictTails('1,1', 'up');
  expect(found).toBeCloseTo(distance(['1,1', 'up', entity]), 5);

  const known = new Set(grid.map(String));
  const ranks = held.flatMap((triple) =>
    [0, 2].map(
      (side) =>
        1 +
        names
          .map((name) => triple.with(side, name))
          .filter((other) => !known.has(String(other)) && distance(other) < distance(triple)).length,
    ),
  );
  expect(await embedding.evaluate([...held, ['nowhere', 'up', '1,1']])).toMatchObject({
    mrr: expect.closeTo(ranks.reduce((sum, rank) => sum + 1 / rank, 0) / 80, 6),
    evaluated: 40,
    skipped: 1,
  });
});

test('ties get the mean rank, and true answers are filtered out', () => {
  expect(filteredRank(Float32Array.of(1, 2, 2, 2, 0, 3), 1, [4])).toBe(3);
});

test('onlyNew leaves out what the graph has', async () => {
  const embedding = await GraphEmbedding.fit([
    ['a', 'r', 'b'],
    ['c', 'r', 'b'],
  ]);
  expect(embedding.predictHeads('r', 'b', { onlyNew: true }).map(({ entity }) => entity)).toEqual(['b']);
});

test('threads give a repeatable result, progress is reported, and the event loop runs', async () => {
  const random = new Random(1);
  const triples = Array.from({ length: 60_000 }, () =>
    [3000, 5, 3000].map((count) => String(random.below(count))),
  );
  const results = [];
  let last;
  const fit = async () =>
    results.push(
      (await GraphEmbedding.fit(triples, { threads: 3, epochs: 30, onProgress: (report) => (last = report) }))
        .entities.vectors.data,
    );
  expect(await eventLoopTurns(() => fit().then(fit))).toBeGreaterThan(1);
  expect(results[0].every((value, at) => value === results[1][at])).toBe(true);
  expect(last.done).toBe(1_800_000);
  await expect(GraphEmbedding.fit(triples, abortingAt(/Graph/))).rejects.toThrow(/abort/);
});

describe('neighbourhoods', async () => {
  const graph = await toGraph([
    ['a', 'r', 'b'],
    ['b', 'r', 'c'],
    ['c', 'r', 'd'],
    ['c', 's', 'a'],
    ['e', 'r', 'a'],
  ]);
  const namesOf = (entities) => Array.from(entities, (entity) => graph.entityIds[entity]).join('');

  test('a sub-graph has the entities within reach, and every triple among them', () => {
    const { graph: part, entities } = subgraph(graph, [0], 2);
    expect([namesOf(entities), [...part.offsets], [...part.tails]]).toEqual(['abc', [0, 1, 2, 3], [1, 2, 0]]);
  });

  test('each hop grows from the tails of the last', () => {
    expect(
      tripleSets(graph, [1], { hops: 3 }).map(({ heads, tails }) => `${namesOf(heads)}>${namesOf(tails)}`),
    ).toEqual(['b>c', 'cc>da', 'a>b']);
    expect(tripleSets(graph, [3], { hops: 1 })[0].tails).toHaveLength(0);
  });

  test('a large hop is a seeded, uniform sample without repeats', async () => {
    const star = await toGraph(Array.from({ length: 40 }, (_, leaf) => ['hub', 'r', String(leaf)]));
    const sample = (seed) => [...tripleSets(star, [0], { hops: 1, size: 10, seed })[0].tails];
    expect([new Set(sample(1)).size, sample(1)]).toEqual([10, sample(1)]);
    const draws = Array.from({ length: 2000 }, (_, seed) => sample(seed)).flat();
    for (const leaf of [1, 20, 40])
      expect(Math.abs(draws.filter((tail) => tail === leaf).length - 500)).toBeLessThan(80);
  });
});

test("MIND's .vec is read and written", async () => {
  const read = await readVec(fileWith('a.vec', 'Q1\t0.5\t-1\t\nQ2\t2\t3\t\n'));
  expect([read.names, [...read.vectors.data]]).toEqual([
    ['Q1', 'Q2'],
    [0.5, -1, 2, 3],
  ]);
  const path = fileWith('b.vec');
  await writeVec(path, read);
  expect([readFileSync(path, 'utf8').split('\t')[0], await readVec(path)]).toEqual(['Q1', read]);
});

test('bad input is named', async () => {
  await expect(GraphEmbedding.fit([])).rejects.toThrow('no triples');
  await expect(GraphEmbedding.fit([['a', 'b']])).rejects.toThrow('Triple 0 must be three names');
  await expect(GraphEmbedding.fit(seen, { model: 'transx' })).rejects.toThrow('Unknown model "transx"');
  await expect(GraphEmbedding.fit(seen, { learningRate: NaN })).rejects.toThrow('learningRate');
  await expect(GraphEmbedding.fit(seen).then((model) => model.predictTails('x', 'up'))).rejects.toThrow(
    'no entity "x"',
  );
});
