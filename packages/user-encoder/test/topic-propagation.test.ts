import { Random } from '@newsloom/core';
import * as tf from '@tensorflow/tfjs-core';
import { Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { near, softmax } from '../../../tools/plain-maths';
import { MeanEncoder, toGraph, TopicPropagationEncoder, useSimdBackend } from '../src';

await useSimdBackend();

const AS_PRINTED = { hopZero: false, learnedScales: false, sharedTaste: false };
const random = new Random(1);
const draw = (rows, columns) => Matrix.rand(rows, columns, { random: () => 2 * random.next() - 1 });

test('equations 9 to 17, against the paper written out with plain matrices', async () => {
  const [m, d] = [4, 3];
  const triples = [
    ['a', 'r', 'c'],
    ['a', 's', 'd'],
    ['b', 'r', 'd'],
    ['c', 's', 'e'],
    ['d', 'r', 'a'],
    ['e', 'r', 'b'],
  ];
  const graph = await toGraph(triples);
  const E = draw(5, d);
  const vectorOf = (name) => E.getRowVector(graph.entityIds.indexOf(name));
  const mentions = [['a'], ['b'], [], ['e']];
  const articles = draw(4, m + d);
  const knowledge = {
    graph,
    entityVectors: E,
    entities: mentions.map((names) => names.map((name) => graph.entityIds.indexOf(name))),
  };
  const encoder = new TopicPropagationEncoder(
    { dimensions: m + d, entityDimensions: d, knowledge },
    AS_PRINTED,
  );
  const [relations, WQ, WK] = encoder.variables;
  const R = { r: draw(d, d), s: draw(d, d) };
  relations.assign(tf.tensor(graph.relationIds.map((name) => R[name].transpose().to1DArray())));

  const Y = articles.subMatrix(0, 2, 0, m - 1);
  const [Q, K] = [WQ, WK].map(
    (W) =>
      new Matrix(
        Y.mmul(new Matrix(W.arraySync()))
          .to2DArray()
          .map((row) => row.map((x) => Math.max(0, x))),
      ),
  );
  const P = new Matrix(Q.mmul(K.transpose()).div(Math.sqrt(m)).to2DArray().map(softmax));
  const p = P.mmul(Y).mean('column');

  let query = Matrix.rowVector(articles.subMatrix(0, 2, m, m + d - 1).mean('column'));
  let heads = ['a', 'b'];
  const f = Matrix.zeros(1, d);
  for (let hop = 0; hop < 2; hop++) {
    const set = triples.filter(([head]) => heads.includes(head));
    const x = softmax(set.map(([head, relation]) => query.mmul(R[relation]).dot(vectorOf(head))));
    query = set.reduce((sum, [, , tail], index) => sum.add(vectorOf(tail).mul(x[index])), Matrix.zeros(1, d));
    heads = set.map(([, , tail]) => tail);
    f.add(query);
  }

  // The other readers put padding beside this one.
  const [u, empty] = encoder
    .encode({ vectors: tf.tensor(articles.to2DArray()), histories: [[0, 1, 2], [], [3, 2, 1, 0]] })
    .arraySync();
  expect(u).toEqual(near([...p, ...f.to1DArray()]));
  expect(empty).toEqual(near(new Array(m + d).fill(0)));
});

test('the graph loss is −λ₂ · mean σ(hᵀ·R·t), and R starts as the identity', async () => {
  const knowledge = {
    graph: await toGraph([['a', 'r', 'b']]),
    entityVectors: [[2], [0.25]],
    entities: [[0]],
  };
  const encoder = new TopicPropagationEncoder({ dimensions: 2, entityDimensions: 1, knowledge });
  expect(encoder.penalty({ vectors: tf.ones([1, 2]), histories: [[0]] }).arraySync()).toBeCloseTo(
    -0.01 / (1 + Math.exp(-0.5)),
    7,
  );
});

test('without attention or a graph it is the plain mean', () => {
  const readers = {
    vectors: tf.tensor([
      [1, 2],
      [3, 6],
    ]),
    histories: [[0, 1], [1]],
  };
  const encoder = new TopicPropagationEncoder(
    { dimensions: 2, entityDimensions: 1 },
    { ...AS_PRINTED, attention: false },
  );
  expect(encoder.encode(readers).arraySync()).toEqual([
    [2, 4],
    [3, 6],
  ]);
  expect(new MeanEncoder({ dimensions: 2 }).encode(readers).arraySync()).toEqual([
    [2, 4],
    [3, 6],
  ]);
});

test('only the LSTM sees the order of clicks', () => {
  const readers = {
    vectors: tf.tensor(draw(3, 4).to2DArray()),
    histories: [
      [0, 1, 2],
      [2, 1, 0],
    ],
  };
  const [plain, recurrent] = [false, true].map((lstm) =>
    new TopicPropagationEncoder({ dimensions: 4 }, { lstm }).encode(readers).arraySync(),
  );
  expect(plain[0]).toEqual(near(plain[1]));
  expect(recurrent[0]).not.toEqual(near(recurrent[1]));
});

test('without graph attention, a hop is the mean of its tails', () => {
  const graph = {
    entityIds: ['a', 'b', 'c'],
    relationIds: ['r'],
    offsets: Int32Array.of(0, 1, 3, 3),
    relations: Int32Array.of(0, 0, 0),
    tails: Int32Array.of(1, 2, 2),
  };
  const knowledge = { graph, entityVectors: [[1], [4], [7]], entities: [[0, 1]] };
  const entityHalf = (graphAttention) =>
    new TopicPropagationEncoder(
      { dimensions: 2, entityDimensions: 1, knowledge },
      { ...AS_PRINTED, hops: 1, graphAttention },
    )
      .encode({ vectors: tf.tensor2d([[0, 2.5]]), histories: [[0]] })
      .arraySync()[0][1];
  expect(entityHalf(false)).toBeCloseTo((4 + 7 + 7) / 3, 5);
  expect(entityHalf(true)).toBeGreaterThan(6.99);
});
