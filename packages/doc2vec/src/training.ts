import {
  forEachRow,
  InputError,
  type Controls,
  listAt,
  listCount,
  mixSeeds,
  Random,
  range,
  rowOf,
  Stage,
  toVectors,
  type IdIndex,
  type Lists,
  type NamedVectors,
  type Vectors,
} from '@newsloom/core';
import { checkFits, Workspace } from '@newsloom/kernels';
import { buildVocabulary, type Text } from '@newsloom/text';
import { createNetwork, loadCorpus, type Network } from './network';
import { stableRate } from './sampling';
import type { Architecture, EmbeddingOptions, EmbeddingSettings } from './settings';

export interface Weights {
  words: string[];
  counts: Int32Array;
  inputs: Vectors;
  outputs: Vectors;
  documents: Vectors;
}

/** The tokens that a lane trains between merges: enough to pay for one, few enough to stay in the cache. */
const [MIN_ROUND, MAX_ROUND] = [1024, 4096];
/** Rounds in an epoch. With fewer than the minimum, the lanes' copies would drift too far apart. */
const [MIN_ROUNDS, WANTED_ROUNDS] = [16, 64];
const MIN_RATE_SHARE = 0.004;

async function initialise(
  { table }: Network,
  words: number,
  encoded: Lists,
  settings: EmbeddingSettings & Architecture,
  controls: Controls,
): Promise<void> {
  const random = new Random(settings.seed);
  const randomise = (row: number): void =>
    void random.fillUniform(table.row(row, settings.dimensions), 1 / settings.dimensions);
  await forEachRow(words, randomise, controls);
  const documents = settings.usesDocuments ? listCount(encoded) : 0;
  await forEachRow(
    documents,
    (document) => listAt(encoded, document).length > 0 && randomise(2 * words + document),
    controls,
  );
}

function copyPretrained(
  { table }: Network,
  words: IdIndex,
  { names, vectors }: NamedVectors,
  usesWords: boolean,
): void {
  // A word takes the vector of its own spelling, or else the first that differs only in letter case.
  const fold = (word: string): string => word.normalize('NFKC').toLowerCase();
  const spellings = Map.groupBy(words.ids.keys(), (word) => fold(words.ids[word]));
  const rows = new Map<number, number>();
  names.forEach((name, row) => {
    for (const word of spellings.get(fold(name)) ?? [])
      if (words.ids[word] === name || !rows.has(word)) rows.set(word, row);
  });
  if (rows.size === 0) throw new InputError('None of the words in initialWords occurs in the texts.');
  // Plain DBOW has no input words; its documents live in the space of the output words.
  for (const [word, row] of rows)
    table.row(usesWords ? word : words.size + word, vectors.dimensions).set(rowOf(vectors, row));
}

export async function train(
  texts: readonly Text[],
  settings: EmbeddingSettings & Architecture,
  options: EmbeddingOptions,
): Promise<Weights> {
  const { dimensions, epochs, seed } = settings;
  const { initialWords } = options;
  if (initialWords) toVectors(initialWords.vectors, 'initialWords', dimensions);
  const { words, counts, encoded } = await buildVocabulary(texts, settings.minCount, options);
  if (texts.length === 0) throw new InputError('There are no texts to learn from.');
  if (words.size === 0)
    throw new InputError(
      `No word occurs ${settings.minCount} or more times (minCount) in the ${texts.length} texts.`,
    );

  const rows = 2 * words.size + (settings.usesDocuments ? texts.length : 0);
  checkFits('Learning text vectors', 4 * rows * dimensions, 'dimensions, or raise minCount');
  const workspace = new Workspace(options.threads);
  const tokens = encoded.values.length;
  const lanes = Math.max(1, Math.min(workspace.threads, Math.floor(tokens / (MIN_ROUNDS * MIN_ROUND))));
  const tokensPerRound = Math.max(
    MIN_ROUND,
    Math.min(MAX_ROUND, Math.floor(tokens / (WANTED_ROUNDS * lanes))),
  );
  const documents = settings.usesDocuments ? texts.length : 0;
  const stage = new Stage(documents > 0 ? 'Text vectors' : 'Word vectors', epochs * tokens, options);
  const network = createNetwork(workspace, settings, counts, {
    documents,
    lanes,
    tokensPerRound,
  });
  await initialise(network, words.size, encoded, settings, options);
  if (initialWords) copyPretrained(network, words, initialWords, settings.usesWords);

  const { struct: corpus, starts } = loadCorpus(workspace, encoded);
  const order = workspace.ints(range(starts.length - 1));
  const bounds = workspace.ints(lanes + 1);
  const firstRate = Math.min(settings.learningRate, stableRate(counts, texts.length, settings));
  let trained = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    new Random(seed, epoch).shuffle(order);
    for (let next = 0; next < order.length;) {
      const rate = firstRate * Math.max(MIN_RATE_SHARE, 1 - trained / (epochs * tokens));
      let roundTokens = 0;
      bounds[0] = next;
      for (let lane = 0; lane < lanes; lane++) {
        const goal = roundTokens + tokensPerRound;
        for (; next < order.length && roundTokens < goal; next++)
          roundTokens += starts[order[next] + 1] - starts[order[next]];
        bounds[lane + 1] = next;
      }
      workspace.run(
        'trainWordVectors',
        { count: lanes, grain: 1 },
        network.struct,
        corpus,
        order,
        bounds,
        rate,
        mixSeeds(seed, epoch),
      );
      network.table.merge();
      trained += roundTokens;
      await stage.advance(roundTokens);
    }
  }

  const inputs = await network.table.read(0, words.size, dimensions);
  const outputs = await network.table.read(words.size, words.size, dimensions);
  if (!rowOf(outputs, 0).every(Number.isFinite))
    throw new InputError(`Training diverged. Lower learningRate from ${settings.learningRate}.`);
  return {
    words: words.ids,
    counts,
    inputs,
    outputs,
    documents: await network.table.read(2 * words.size, documents, dimensions),
  };
}
