import {
  checkInteger,
  forEachRow,
  groupByKey,
  InputError,
  isZero,
  listAt,
  loadArtifact,
  meanRows,
  normalise,
  parseOptions,
  range,
  rowOf,
  saveArtifact,
  selectRows,
  splitControls,
  take,
  topIndices,
  toVectors,
  zeroVectors,
  type Clusterer,
  type Controls,
  type Lists,
  type Reducer,
  type Vectors,
  type VectorsInput,
} from '@newsloom/core';
import { CosineIndex } from '@newsloom/kernels';
import { z } from 'zod';
import { assignToNearest, sliceRows, type Assignment } from './assignment';
import { describeTopics } from './description';
import { distinctRows } from './distinct';
import { keywordsOf } from './keywords';
import { mergeCentroids } from './merge';
import { topicClusterer, toReducer, type ReducerName } from './steps';

const STORED = { kind: 'topic model', version: 1 };

const topicOptions = z.strictObject({
  /** The fewest distinct texts that make a topic. */
  minClusterSize: z.int32().min(2).default(15),
  /** `toReducer` checks a name. */
  reducer: z.custom<ReducerName | Reducer>().default('umap'),
  /** Default: HDBSCAN. */
  clusterer: z.custom<Clusterer>((value) => typeof value === 'function', 'Expected a function').optional(),
  seed: z.int32().min(0).default(1),
});

export type TopicOptions = z.input<typeof topicOptions> & Controls;

interface Stored {
  centroids: Vectors;
  assignment: Assignment;
}

/** The centroids of the dense areas among the unit vectors, with noise left out. */
async function findCentroids(vectors: Vectors, options: TopicOptions): Promise<Vectors> {
  const [controls, given] = splitControls(options);
  const {
    minClusterSize,
    reducer,
    clusterer = topicClusterer(minClusterSize),
    seed,
  } = parseOptions('', topicOptions, given);
  const reduce = toReducer(reducer);
  // Copies of one text would form an infinitely dense cluster of their own, and split the topic around them.
  const { distinct } = await distinctRows(vectors, controls);
  const informative = range(distinct.rows).filter((row) => !isZero(rowOf(distinct, row)));
  if (informative.length === 0) throw new InputError('Topics: every vector is zero.');
  const unit = zeroVectors(informative.length, vectors.dimensions);
  const copyAsUnit = (row: number): void => {
    rowOf(unit, row).set(rowOf(distinct, informative[row]));
    normalise(rowOf(unit, row));
  };
  await forEachRow(unit.rows, copyAsUnit, controls);

  let labels: Int32Array = new Int32Array(unit.rows);
  if (given.clusterer || unit.rows >= 2 * minClusterSize) {
    const found = await clusterer(await reduce(unit, { ...controls, seed }), { ...controls, seed });
    if (found.length !== unit.rows)
      throw new InputError(`The clusterer gave ${found.length} labels for ${unit.rows} points.`);
    if (found.some((label) => label >= 0)) labels = found;
  }
  return meanRows(unit, groupByKey(labels, labels.reduce((max, label) => Math.max(max, label)) + 1));
}

/** Topics as the dense areas among texts' vectors, after Top2Vec (Angelov, 2020). Topic 0 is the largest. */
export class TopicModel {
  /** How many fitted texts are nearest to each topic. */
  readonly sizes: Int32Array;
  private readonly members: Lists;
  private index?: CosineIndex;

  private constructor(
    /** The topic vectors. */
    readonly centroids: Vectors,
    /** Each fitted text's nearest topic. */
    readonly assignment: Assignment,
  ) {
    this.members = groupByKey(assignment.topics, centroids.rows);
    this.sizes = range(centroids.rows).map((topic) => listAt(this.members, topic).length);
  }

  get count(): number {
    return this.centroids.rows;
  }

  /** Texts too few or too even to form clusters get one topic. */
  static async fit(input: VectorsInput, options: TopicOptions = {}): Promise<TopicModel> {
    const vectors = toVectors(input, 'Topics');
    return TopicModel.fromCentroids(await findCentroids(vectors, options), vectors, options);
  }

  static async load(path: string): Promise<TopicModel> {
    const { centroids, assignment } = await loadArtifact<Stored>(path, STORED);
    return new TopicModel(centroids, assignment);
  }

  private static async fromCentroids(
    centroids: Vectors,
    vectors: Vectors,
    controls: Controls,
  ): Promise<TopicModel> {
    const assignment = await assignToNearest(new CosineIndex(centroids, controls.threads), vectors, controls);
    const { sizes } = new TopicModel(centroids, assignment);
    const order = range(centroids.rows)
      .filter((topic) => sizes[topic] > 0)
      .sort((left, right) => sizes[right] - sizes[left] || left - right);
    const ranks = new Int32Array(centroids.rows);
    order.forEach((topic, rank) => (ranks[topic] = rank));
    const topics = assignment.topics.map((topic) => (topic < 0 ? -1 : ranks[topic]));
    return new TopicModel(selectRows(centroids, order), { ...assignment, topics });
  }

  /** A model with at most `count` topics. Pass the fitted vectors again: the model does not keep them. */
  async mergeTo(count: number, input: VectorsInput, controls: Controls = {}): Promise<TopicModel> {
    return TopicModel.fromCentroids(
      mergeCentroids(this.centroids, this.sizes, checkInteger('count', count)),
      this.check(input),
      controls,
    );
  }

  async assign(input: VectorsInput, controls: Controls = {}): Promise<Assignment> {
    this.index ??= new CosineIndex(this.centroids, controls.threads);
    return assignToNearest(this.index, this.check(input), controls);
  }

  /** The indices of the topic's fitted texts that are nearest to its vector. */
  typicalDocuments(topic: number, count: number = 5): number[] {
    const members = listAt(this.members, checkInteger('topic', topic, 0, this.count - 1));
    const best = topIndices(
      Array.from(members, (member) => this.assignment.similarities[member]),
      checkInteger('count', count),
    );
    return Array.from(take(members, Int32Array.from(best)));
  }

  /** For each topic, the words whose vectors are nearest to it. The words must share the texts' space. */
  words(
    { names, vectors }: { names: readonly string[]; vectors: VectorsInput },
    count: number = 10,
  ): string[][] {
    const checked = toVectors(vectors, 'Word vectors', this.centroids.dimensions);
    if (names.length !== checked.rows)
      throw new InputError(`There are ${names.length} words for ${checked.rows} vectors.`);
    const index = new CosineIndex(checked);
    const words: string[][] = [];
    while (words.length < this.count) {
      const block = index.similarities(
        sliceRows(this.centroids, words.length, Math.min(this.count, words.length + index.blockRows)),
      );
      for (let row = 0; row < block.rows; row++)
        words.push(topIndices(rowOf(block, row), checkInteger('count', count)).map((word) => names[word]));
    }
    return words;
  }

  /** For each topic, the words that set its texts apart. Pass each fitted text's tokens. Works with vectors from any source. */
  keywords(tokens: readonly (readonly string[])[], count: number = 10): string[][] {
    const texts = this.assignment.topics.length;
    if (tokens.length !== texts || !tokens.every(Array.isArray))
      throw new InputError(`Expected an array of tokens for each of the ${texts} fitted texts.`);
    return keywordsOf(this.members, tokens, checkInteger('count', count));
  }

  /** For each topic, words and phrases for a person to read, without stop words or near repeats. Pass the fitted texts. */
  async describe(
    texts: readonly string[],
    { count = 10, ...controls }: { count?: number } & Controls = {},
  ): Promise<string[][]> {
    const { length } = this.assignment.topics;
    if (texts.length !== length || texts.some((text) => typeof text !== 'string'))
      throw new InputError(`Expected each of the ${length} fitted texts.`);
    return describeTopics(this.members, texts, checkInteger('count', count), controls);
  }

  save(path: string): Promise<void> {
    return saveArtifact(path, STORED, {
      centroids: this.centroids,
      assignment: this.assignment,
    } satisfies Stored);
  }

  private check(input: VectorsInput): Vectors {
    return toVectors(input, 'Topics', this.centroids.dimensions);
  }
}
