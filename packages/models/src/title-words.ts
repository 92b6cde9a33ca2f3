import { evenSample, fullText, IdIndex, memoizeWeakly, type Articles } from '@newsloom/core';
import { tokenize } from '@newsloom/text';

/** In how many of some titles each word occurs. */
export interface WordCounts {
  words: string[];
  counts: Int32Array;
  titles: number;
  /** Abstracts and bodies were counted with them. */
  isOfText?: boolean;
}

const MAX_COUNTED_TEXTS = 20_000;

/** Each title as its distinct words, numbered as they are first met, so that a word which is new since training counts too. */
export class TitleWords {
  readonly vocabulary: IdIndex = new IdIndex();
  /** By article: its words, and the title that they are from. */
  private readonly words: (Int32Array | undefined)[] = [];
  private readonly sources: string[] = [];

  constructor(private readonly titles: readonly string[]) {}

  /** In rising order. */
  of(article: number): Int32Array {
    const title = this.titles[article];
    const { words, sources } = this;
    const known = words[article];
    if (known && sources[article] === title) return known;
    // Arrays with gaps are slow.
    while (words.length < this.titles.length) sources[words.push(undefined) - 1] = '';
    sources[article] = title;
    return (words[article] = Int32Array.from(new Set(tokenize(title)), (word) =>
      this.vocabulary.add(word),
    ).sort());
  }

  /** How many of the counted titles have a word. */
  frequencies({ words, counts }: WordCounts): (word: number) => number {
    const index = new IdIndex(words);
    return (word) => counts[index.indexOf(this.vocabulary.ids[word])] ?? 0;
  }
}

const forTitles = memoizeWeakly((titles: readonly string[]) => new TitleWords(titles));

/** One for each catalogue, which all its users share. */
export const titleWordsOf = ({ titles }: Articles): TitleWords => forTitles(titles);

function countIn(rows: Int32Array, textOf: (row: number) => string, minCount: number): WordCounts {
  const all = new Map<string, number>();
  for (const row of rows)
    for (const word of new Set(tokenize(textOf(row)))) all.set(word, (all.get(word) ?? 0) + 1);
  const kept = [...all].filter(([, count]) => count >= minCount);
  return {
    words: kept.map(([word]) => word),
    counts: Int32Array.from(kept, ([, count]) => count),
    titles: rows.length,
  };
}

export function countWords({ titles }: Articles, rows: Int32Array): WordCounts {
  return countIn(rows, (row) => titles[row], 1);
}

/** In titles, abstracts and bodies. A sample tells the common words well enough, and the rest count as rare. */
export function countTextWords(articles: Articles, rows: Int32Array): WordCounts {
  return {
    ...countIn(evenSample(rows, MAX_COUNTED_TEXTS), (row) => fullText(articles, row), 2),
    isOfText: true,
  };
}

/** How many values two rising lists share. */
export function sharedCount(left: Int32Array, right: Int32Array): number {
  let shared = 0;
  for (let [first, second] = [0, 0]; first < left.length && second < right.length;) {
    const difference = left[first] - right[second];
    if (difference === 0) shared++;
    if (difference <= 0) first++;
    if (difference >= 0) second++;
  }
  return shared;
}
