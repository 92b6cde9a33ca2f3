import { IdIndex, listCount, type Lists, type SparseVectors } from '@newsloom/core';
import { buildVocabulary, encodeTexts, type EncodingOptions, type Text } from './vocabulary';

/** Up to this many words, insertion beats the cost of calling the built-in sort. */
const SHORT_TEXT = 32;

function sortRange(words: Int32Array, from: number, to: number): void {
  if (to - from > SHORT_TEXT) words.subarray(from, to).sort();
  else
    for (let index = from + 1; index < to; index++) {
      const word = words[index];
      let place = index;
      for (; place > from && words[place - 1] > word; place--) words[place] = words[place - 1];
      words[place] = word;
    }
}

/** Overwrites `encoded`. */
function countTerms({ offsets, values: words }: Lists): SparseVectors {
  const counts = new Float32Array(words.length);
  let entries = 0;
  for (let text = 1, index = 0; text < offsets.length; text++) {
    sortRange(words, index, offsets[text]);
    for (let previous = -1; index < offsets[text]; index++) {
      if (words[index] !== previous) previous = words[entries++] = words[index];
      counts[entries - 1]++;
    }
    offsets[text] = entries;
  }
  return { offsets, values: words.slice(0, entries), weights: counts.slice(0, entries) };
}

type FitOptions = EncodingOptions & { minCount?: number };

export interface TfIdfSnapshot {
  words: readonly string[];
  idf: Float32Array;
}

/** weight = count · (1 + ln((1 + N) / (1 + document frequency))), with rows scaled to length 1. */
export class TfIdf {
  private constructor(
    readonly words: IdIndex,
    readonly idf: Float32Array,
    private readonly options: EncodingOptions,
  ) {}

  static async fit(texts: readonly Text[], options: FitOptions = {}): Promise<TfIdf> {
    return (await TfIdf.fitAndCount(texts, options)).model;
  }

  /** Also gives what `count` would for the same texts, without reading them again. */
  static async fitAndCount(
    texts: readonly Text[],
    options: FitOptions = {},
  ): Promise<{ model: TfIdf; counts: SparseVectors }> {
    const { words, encoded } = await buildVocabulary(texts, options.minCount ?? 1, options);
    const frequencies = new Float32Array(words.size);
    const counts = countTerms(encoded);
    for (let index = 0; index < counts.values.length; index++) frequencies[counts.values[index]]++;
    const idf = frequencies.map((frequency) => 1 + Math.log((1 + texts.length) / (1 + frequency)));
    return { model: new TfIdf(words, idf, { tokenizer: options.tokenizer }), counts };
  }

  static restore({ words, idf }: TfIdfSnapshot, options: EncodingOptions = {}): TfIdf {
    return new TfIdf(new IdIndex(words), idf, options);
  }

  snapshot(): TfIdfSnapshot {
    return { words: this.words.ids, idf: this.idf };
  }

  async transform(texts: readonly Text[]): Promise<SparseVectors> {
    return this.weigh(await this.count(texts));
  }

  async count(texts: readonly Text[]): Promise<SparseVectors> {
    return countTerms(await encodeTexts(texts, this.words, this.options));
  }

  /** Weighs what `count` gave. A `power` above 1 plays common words down further. */
  weigh(counts: SparseVectors, power: number = 1): SparseVectors {
    const { offsets, values } = counts;
    const weights = counts.weights.slice();
    const idf = this.idf.map((value) => value ** power);
    for (let text = 0; text < listCount(counts); text++) {
      let squares = 0;
      for (let index = offsets[text]; index < offsets[text + 1]; index++)
        squares += (weights[index] *= idf[values[index]]) ** 2;
      const length = Math.sqrt(squares);
      for (let index = offsets[text]; index < offsets[text + 1]; index++) weights[index] /= length;
    }
    return { offsets, values, weights };
  }
}
