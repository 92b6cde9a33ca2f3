import {
  checkInteger,
  groupByKey,
  IdIndex,
  InputError,
  ListsBuilder,
  renumber,
  Stage,
  take,
  type Controls,
  type Lists,
} from '@newsloom/core';
import { tokenize, type Tokenizer } from './tokenizer';

/** A string, or its tokens. */
export type Text = string | readonly string[];

export interface EncodingOptions extends Controls {
  tokenizer?: Tokenizer;
}

export interface Vocabulary {
  /** Most frequent first. */
  words: IdIndex;
  counts: Int32Array;
}

const TOKENS_PER_SLICE = 2 ** 15;

async function encodeWith(
  texts: readonly Text[],
  indexOf: (word: string) => number,
  options: EncodingOptions,
): Promise<Lists> {
  if (!Array.isArray(texts)) throw new InputError(`Expected an array of texts, found ${typeof texts}.`);
  const { tokenizer = tokenize } = options;
  const stage = new Stage('Tokenizing', texts.length, options);
  const encoded = new ListsBuilder();
  for (let index = 0; index < texts.length;) {
    const first = index;
    for (let tokenCount = 0; index < texts.length && tokenCount < TOKENS_PER_SLICE; index++) {
      const text: Text = texts[index];
      const tokens = typeof text === 'string' ? tokenizer(text) : text;
      if (!Array.isArray(tokens))
        throw new InputError(`Text ${index} must give an array of tokens, not ${String(tokens)}.`);
      for (const token of tokens) {
        if (typeof token !== 'string')
          throw new InputError(`Text ${index} has the token ${token}, which is not a string.`);
        const word = indexOf(token);
        if (word >= 0) encoded.push(word);
      }
      encoded.endList();
      tokenCount += tokens.length + 1;
    }
    await stage.advance(index - first);
  }
  return encoded.build();
}

/** Each text's words as indices. Unknown words are left out. */
export function encodeTexts(
  texts: readonly Text[],
  words: IdIndex,
  options: EncodingOptions = {},
): Promise<Lists> {
  return encodeWith(texts, (word) => words.indexOf(word), options);
}

/** Finds the words that occur at least `minCount` times, and encodes the texts with them. */
export async function buildVocabulary(
  texts: readonly Text[],
  minCount: number,
  options: EncodingOptions = {},
): Promise<Vocabulary & { encoded: Lists }> {
  checkInteger('minCount', minCount, 0);
  const seen = new IdIndex();
  const all = await encodeWith(texts, (word) => seen.add(word), options);
  const counts = new Int32Array(seen.size);
  for (let index = 0; index < all.values.length; index++) counts[all.values[index]]++;
  const highest = counts.reduce((max, count) => Math.max(max, count), 0);
  const rarities = counts.map((count) => (count >= minCount ? highest - count : -1));
  const kept = groupByKey(rarities, highest).values;
  const renumbered = new Int32Array(seen.size).fill(-1);
  kept.forEach((word, rank) => (renumbered[word] = rank));

  return {
    words: new IdIndex(Array.from(kept, (word) => seen.ids[word])),
    counts: take(counts, kept),
    encoded: renumber(all, (word) => renumbered[word]),
  };
}
