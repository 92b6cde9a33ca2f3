import { IntBuffer, listCount, owners, type Lists } from '@newsloom/core';
import { LaneTable, roundUp, type Struct, type Workspace } from '@newsloom/kernels';
import { keepProbabilities, noiseTable } from './sampling';
import type { Architecture, EmbeddingSettings } from './settings';

/** Longer documents are cut into passages, so that threads can share them evenly. Windows end at the cuts. */
const PASSAGE_LENGTH = 512;

export interface Network {
  workspace: Workspace;
  /** Input words, then output words, then documents. */
  table: LaneTable;
  struct: Struct<'WordModel'>;
}

export interface Corpus {
  struct: Struct<'Corpus'>;
  /** Where each passage starts among the tokens. */
  starts: Int32Array;
  /** Where each document starts among the passages. */
  firstPassages: Int32Array;
  free(): void;
}

export function createNetwork(
  workspace: Workspace,
  settings: EmbeddingSettings & Architecture,
  counts: Int32Array,
  { documents, lanes, tokensPerRound }: { documents: number; lanes: number; tokensPerRound: number },
): Network {
  const { averaged, usesWords, usesDocuments, window, negatives } = settings;
  const stride = roundUp(settings.dimensions, 16);
  // A token brings its input, output and document rows, its negatives, and up to 3 more that fill a tile.
  const changesPerRound = (tokensPerRound + PASSAGE_LENGTH) * (6 + negatives);
  const table = new LaneTable(workspace, {
    rows: 2 * counts.length + documents,
    stride,
    lanes,
    changesPerRound,
  });
  const { chances, aliases } = noiseTable(counts);
  workspace.reserveScratch(4 * (24 * stride + 2 * PASSAGE_LENGTH + 40 * (12 * negatives + 2 * window + 32)));
  const struct = workspace.struct('WordModel', {
    ...{ averaged, usesWords, usesDocuments, window, negatives },
    table: table.struct,
    words: counts.length,
    keepChance: workspace.floats(keepProbabilities(counts, settings.subsampling)),
    noiseChance: workspace.floats(chances),
    noiseAlias: workspace.ints(aliases),
    passageLength: PASSAGE_LENGTH,
  });
  return { workspace, table, struct };
}

export function loadCorpus(workspace: Workspace, encoded: Lists): Corpus {
  const cuts = new IntBuffer();
  const firstPassages = workspace.ints(encoded.offsets.length);
  for (let document = 0; document < listCount(encoded); document++) {
    const start = encoded.offsets[document];
    const length = encoded.offsets[document + 1] - start;
    const passages = Math.ceil(length / PASSAGE_LENGTH);
    for (let passage = 0; passage < passages; passage++)
      cuts.push(start + Math.floor((passage * length) / passages));
    firstPassages[document + 1] = cuts.length;
  }
  cuts.push(encoded.values.length);
  const arrays = {
    tokens: workspace.ints(encoded.values),
    starts: workspace.ints(cuts.toArray()),
    documentOf: workspace.ints(owners(firstPassages)),
  };
  const struct = workspace.struct('Corpus', arrays);
  return {
    struct,
    starts: arrays.starts,
    firstPassages,
    free: () => workspace.free(struct, firstPassages, ...Object.values(arrays)),
  };
}
