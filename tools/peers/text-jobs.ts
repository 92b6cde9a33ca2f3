// The sentence encoder, and topics from its vectors.
import { dot, evenSample, range, rowOf, type Vectors } from '@newsloom/core';
import { tokenize } from '@newsloom/text';
import { normalisedMutualInformation } from '../quality';
import { pickTexts, readBbc, readTitles, type Corpus } from './inputs';
import type { Job } from './jobs';
import { readMatrix, type Task } from './task';

const ENGLISH = 'sentence-transformers/all-MiniLM-L6-v2';
const MULTILINGUAL = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';
const DIMENSIONS = 384;
const TOPIC_WORDS = 10;

const sampled = (corpus: Corpus, count: number): Corpus =>
  pickTexts(corpus, [...evenSample(range(corpus.texts.length), count)]);

const encoding =
  (model: string, read: typeof readTitles, count: number): Job =>
  async ({ runner, data, size }) => {
    const { texts } = sampled(await read(data), count * size);
    const ours: Task = { job: 'encode', input: runner.store(texts), model };
    return {
      label: `${texts.length} texts`,
      ours,
      peers: [{ name: 'sentence-transformers', runtime: 'python', task: ours }],
      judge(output) {
        const [own, theirs] = [output, runner.prepared(ours)].map(
          (path) => readMatrix(path, DIMENSIONS) as Vectors,
        );
        return {
          'least cosine': Math.min(...texts.map((_, row) => dot(rowOf(own, row), rowOf(theirs, row)))),
        };
      },
    };
  };

/** The mean over topics and pairs of their words of ln(P(a, b) / P(a)P(b)) / −ln P(a, b), by shares of the texts; −1 for a pair that never meets. */
function coherence(topics: number[][], texts: Set<number>[]): number {
  const textsWith = new Map(topics.flat().map((word) => [word, new Set<number>()]));
  texts.forEach((words, text) => words.forEach((word) => textsWith.get(word)?.add(text)));
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const npmi = (left: Set<number>, right: Set<number>): number => {
    const both = left.intersection(right).size / texts.length;
    return both === 0
      ? -1
      : Math.log((both * texts.length ** 2) / (left.size * right.size)) / -Math.log(both);
  };
  const sets = topics
    .filter((words) => words.length > 1)
    .map((words) => words.map((word) => textsWith.get(word) as Set<number>));
  return mean(
    sets.map((own) =>
      mean(own.flatMap((left, index) => own.slice(index + 1).map((right) => npmi(left, right)))),
    ),
  );
}

/** The output is each text's topic, and then ten words of each topic, as places in `words` or -1. A phrase counts as its words. */
const topics =
  (read: typeof readTitles, count: number): Job =>
  async ({ runner, data, size }) => {
    const { texts, classes } = sampled(await read(data), count * size);
    const tokens = texts.map(tokenize);
    const words = [...new Set(tokens.flat())];
    const [vectors, wordVectors] = [texts, words].map((own) =>
      runner.prepared({ job: 'encode', input: runner.store(own), model: ENGLISH }),
    );
    const ours: Task = {
      job: 'vectors-to-topics',
      input: runner.store({ texts, words, vectors, wordVectors }),
      columns: DIMENSIONS,
    };
    const places = new Map(words.map((word, place) => [word, place]));
    return {
      label: `${texts.length} texts`,
      ours,
      peers: ['BERTopic', 'Top2Vec'].map((library) => ({
        name: library,
        runtime: 'python',
        task: { ...ours, library },
      })),
      judge(output) {
        const values = Array.from(readMatrix(output, 1).data);
        const found = values.slice(texts.length);
        const lists = Array.from({ length: found.length / TOPIC_WORDS }, (_, topic) =>
          found.slice(TOPIC_WORDS * topic, TOPIC_WORDS * (topic + 1)).filter((word) => word >= 0),
        );
        return {
          topics: lists.length,
          NMI: normalisedMutualInformation(values.slice(0, texts.length), classes),
          NPMI: coherence(
            lists,
            tokens.map((own) => new Set(own.map((word) => places.get(word) as number))),
          ),
          diversity: new Set(lists.flat()).size / lists.flat().length,
        };
      },
    };
  };

export const TEXT_JOBS: Record<string, Job> = {
  'encode-titles': encoding(ENGLISH, readTitles, 4000),
  'encode-multilingual': encoding(MULTILINGUAL, readTitles, 2000),
  'encode-articles': encoding(ENGLISH, readBbc, 200),
  'topics-articles': topics(readBbc, 2225),
  'topics-titles': topics(readTitles, 10_000),
};
