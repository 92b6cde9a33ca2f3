import { distinctOf, owners, Random, take, toLists, parseOptions } from '@newsloom/core';
import { disposePart, gatherRows, randomVectors, toTensor, type Trainable } from '@newsloom/layers';
import type { NewsEncoder } from '@newsloom/news-encoder';
import type { Predictor } from '@newsloom/predictor';
import { useSimdBackend } from '@newsloom/tfjs-backend';
import type { UserEncoder } from '@newsloom/user-encoder';
import * as tf from '@tensorflow/tfjs-core';
import assert from 'node:assert/strict';
import { settingsOf } from '../create';
import { FEATURE_NAMES, featuresUsed, schemaOf, type Kind } from '@newsloom/features';
import { toFeatures, type Features, type LaterInputs } from '../parts/inputs';
import { ModelSpec } from '../neural/model-spec';
import type { NetworkSlot } from '../parts/slots';
import { Registry } from '../parts/registry';
import { assertFinite, assertNear, type Checks } from './checks';
import { sampleData } from './sample';

const SPACE = { dimensions: 8, entityDimensions: 3 };
/** Among them an empty history, a repeated click, an article without words, and an unknown reader. */
const CASES = [
  { reader: 1, history: [3, 1, 4, 1, 5], candidates: [7, 12] },
  { reader: 2, history: [], candidates: [0] },
  { reader: 999, history: [9], candidates: [2, 11, 9] },
  { reader: 3, history: [2, 0, 30, 8], candidates: [26] },
];
type Cases = typeof CASES;

let everyFeature: Promise<Features> | undefined;

function sampleFeatures(): Promise<Features> {
  const parts = { newsEncoders: { all: { uses: FEATURE_NAMES, build: () => assert.fail() } } };
  const layer = {
    newsEncoder: 'all',
    textEmbedder: { dimensions: 6 },
    graphEmbedder: { dimensions: SPACE.entityDimensions },
  };
  const spec = new ModelSpec(settingsOf('nrteh', [layer], parts), new Registry(parts), { seed: 1 });
  const data = sampleData();
  const inputs = {
    ...data,
    articles: data.catalogue.articles,
    readers: distinctOf(data.train.readers).distinct,
  };
  return (everyFeature ??= spec
    .fitFeatures(data, { threads: 1 })
    .then(({ features }) => toFeatures(inputs, features.computed, spec.used)));
}

function vectorsOf(articles: ArrayLike<number>): tf.Tensor2D {
  return gatherRows(toTensor(randomVectors(new Random(1), 40, SPACE.dimensions, 1)), articles);
}

function listsOf(cases: Cases): Record<'histories' | 'candidates', ReturnType<typeof toLists>> {
  return {
    histories: toLists(cases.map(({ history }) => history)),
    candidates: toLists(cases.map(({ candidates }) => candidates)),
  };
}

/** Each slot's output for some cases, and the shape that it should have. */
const RUNS = {
  newsEncoder(part: NewsEncoder, cases: Cases, training: boolean): [tf.Tensor, number[]] {
    const { values } = listsOf(cases).candidates;
    return [part.encode(values, { training }), [values.length, part.dimensions]];
  },
  userEncoder(part: UserEncoder, cases: Cases, training: boolean): [tf.Tensor, number[]] {
    const { histories, candidates } = listsOf(cases);
    const { distinct, places } = distinctOf(histories.values);
    const output = part.encode({
      vectors: vectorsOf(distinct),
      histories: { offsets: histories.offsets, values: places },
      articles: distinct,
      ids: Int32Array.from(cases, ({ reader }) => reader),
      candidates: { vectors: vectorsOf(candidates.values), offsets: candidates.offsets },
      training,
    });
    return [output, [part.usesCandidates ? candidates.values.length : cases.length, part.dimensions]];
  },
  predictor(part: Predictor, cases: Cases, training: boolean): [tf.Tensor, number[]] {
    const lists = listsOf(cases);
    const { offsets, values } = lists.candidates;
    const users = vectorsOf(
      take(
        cases.map(({ reader }) => reader % 40),
        owners(offsets),
      ),
    );
    return [part.score(users, vectorsOf(values), { ...lists, training }), [values.length]];
  },
};

/** What every news encoder, user encoder and predictor must do, ours included. The checks leave the SIMD backend active. */
export function partContract(
  slot: NetworkSlot,
  kind: Kind<LaterInputs, Trainable>,
  given: object = {},
): Checks {
  const options = { ...parseOptions(slot, schemaOf(kind), given), seed: 1 };
  const run = RUNS[slot] as (part: Trainable, cases: Cases, training: boolean) => [tf.Tensor, number[]];

  /** Builds a part, trains it with TensorFlow.js's own Adam, and hands it to `look`. */
  async function withPart<Result>(
    steps: number,
    look: (part: Trainable) => Result,
    backend?: string,
  ): Promise<Result> {
    const all = await sampleFeatures();
    await (backend ? tf.setBackend(backend) : useSimdBackend());
    const used = featuresUsed(kind, options);
    const features = toFeatures(
      all,
      Object.fromEntries(used.map((name) => [name, all[name]])),
      new Set(used),
    );
    const part = kind.build(Object.assign(Object.create(features), slot !== 'newsEncoder' && SPACE), options);
    const optimiser = tf.train.adam(0.003);
    try {
      for (let step = 0; step < steps && part.variables?.length; step++)
        optimiser.minimize(() => lossOf(part, true), false, part.variables);
      return look(part);
    } finally {
      optimiser.dispose();
      disposePart(part);
    }
  }

  function lossOf(part: Trainable, training: boolean): tf.Scalar {
    const [output] = run(part, CASES, training);
    return tf.mean(tf.square(tf.sub(output, tf.reshape(tf.sin(tf.range(1, output.size + 1)), output.shape))));
  }

  function valuesOf(part: Trainable, cases: Cases = CASES): number[] {
    return tf.tidy(() => {
      const [output, shape] = run(part, cases, false);
      assert.deepEqual(output.shape, shape, `Expected the shape [${shape}], found [${output.shape}].`);
      return [...output.dataSync()];
    });
  }

  const stateOf = (part: Trainable): { loss: number; weights: number[][] } => ({
    loss: tf.tidy(() => lossOf(part, false).arraySync()),
    weights: (part.variables ?? []).map((variable) => [...variable.dataSync()]),
  });

  return {
    async 'gives finite values of the stated shape, also for an empty history and an empty title'() {
      const values = await withPart(0, valuesOf);
      assertFinite(values, values.length);
    },
    'a result does not depend on the rest of its batch': () =>
      withPart(5, (part) =>
        assertNear(
          CASES.flatMap((alone) => valuesOf(part, [alone])),
          valuesOf(part),
        ),
      ),
    'outside training, it gives the same result each time': () =>
      withPart(5, (part) => assert.deepEqual(valuesOf(part), valuesOf(part))),
    async 'training lowers the loss and moves every variable'() {
      const [fresh, trained] = [await withPart(0, stateOf), await withPart(20, stateOf)];
      assert.ok(
        fresh.weights.length === 0 || trained.loss < fresh.loss,
        `The loss went from ${fresh.loss} to ${trained.loss}.`,
      );
      fresh.weights.forEach((weights, index) =>
        assert.notDeepEqual(trained.weights[index], weights, `Variable ${index} did not move.`),
      );
    },
    async 'the same seed gives the same result'() {
      assert.deepEqual(await withPart(5, valuesOf), await withPart(5, valuesOf));
    },
    async "TensorFlow.js's own backend agrees"() {
      const stock = await withPart(0, valuesOf, 'cpu');
      assertNear(await withPart(0, valuesOf), stock);
    },
    async 'leaves no tensor behind'() {
      await withPart(0, Object);
      const before = tf.memory().numTensors;
      await withPart(2, valuesOf);
      assert.equal(tf.memory().numTensors - before, 0, 'Tensors were left. Free them in dispose().');
    },
  };
}
