import {
  fingerprint,
  fullText,
  IdIndex,
  memoizeWeakly,
  topIndices,
  yieldToEventLoop,
  type Articles,
} from '@newsloom/core';
import { tokenize } from '@newsloom/text';
import type { WordCounts } from './title-words';

/** A text is its heaviest words. */
const MAX_WORDS = 200;
/** Two texts are compared in full only if they share one of their so many heaviest words. */
const LEADING_WORDS = 8;

/** Of length 1, the heaviest word first. */
interface WordVector {
  words: Int32Array;
  weights: Float32Array;
  /** What it was made from. */
  sources: (string | undefined)[];
}

const sharedBy: (articles: Articles) => Map<string, WordSimilarity> = memoizeWeakly(() => new Map());

/**
 * Cosines between articles by their words. In titles alone a word weighs IDF², and in whole texts (1 + ln count) · IDF.
 * A word that training never saw weighs most.
 */
export class WordSimilarity {
  private readonly vocabulary: IdIndex;
  private readonly vectors: (WordVector | undefined)[] = [];
  /** By word. It is all zeros between calls. */
  private readonly profile: number[] = [];

  private constructor(
    private readonly articles: Articles,
    readonly known: WordCounts,
  ) {
    this.vocabulary = new IdIndex(known.words);
  }

  /** One for each catalogue and counts, which all its users share. */
  static of(articles: Articles, known: WordCounts): WordSimilarity {
    return sharedBy(articles).getOrInsertComputed(
      fingerprint(known),
      () => new WordSimilarity(articles, known),
    );
  }

  /** Reads every article now, while other work goes on. Otherwise each is read when it is first needed. */
  async warmUp(): Promise<void> {
    for (let row = 0; row < this.articles.titles.length; row++) {
      this.vectorOf(row);
      if (row % 16 === 0) await yieldToEventLoop();
    }
  }

  /** How many different words of an article count. */
  sizeOf(article: number): number {
    return this.vectorOf(article).words.length;
  }

  /** For each of `spans`, which rise: each candidate's cosine to the sum of that many of the latest clicks. */
  cosines(clicks: ArrayLike<number>, candidates: ArrayLike<number>, spans: number[]): Float32Array[] {
    const { profile } = this;
    const used: number[] = [];
    let next = clicks.length - 1;
    const listed = Array.from(candidates, (candidate) => this.vectorOf(candidate));
    const results = spans.map((span) => {
      for (; next >= Math.max(0, clicks.length - span); next--) {
        const { words, weights } = this.vectorOf(clicks[next]);
        for (let index = 0; index < words.length; index++) {
          if (profile[words[index]] === 0) used.push(words[index]);
          profile[words[index]] += weights[index];
        }
      }
      const length = Math.sqrt(used.reduce((sum, word) => sum + profile[word] * profile[word], 0));
      const cosines = new Float32Array(listed.length);
      listed.forEach(({ words, weights }, place) => {
        let sum = 0;
        for (let index = 0; index < words.length; index++) sum += profile[words[index]] * weights[index];
        if (sum > 0) cosines[place] = sum / length;
      });
      return cosines;
    });
    for (const word of used) profile[word] = 0;
    return results;
  }

  /** The highest cosine between an article and any of some others. It is quick, and exact only for texts that are nearly the same. */
  closest(article: number, others: readonly number[]): number {
    const leading = new Set(this.vectorOf(article).words.subarray(0, LEADING_WORDS));
    const likely = others.filter((other) =>
      this.vectorOf(other)
        .words.subarray(0, LEADING_WORDS)
        .some((word) => leading.has(word)),
    );
    return likely.length > 0 ? Math.max(...this.cosines([article], likely, [1])[0]) : 0;
  }

  private vectorOf(article: number): WordVector {
    const { vectors, articles, known, vocabulary, profile } = this;
    const { titles, abstracts, bodies } = articles;
    const old = vectors[article]?.sources;
    if (old && old[0] === titles[article] && old[1] === abstracts?.[article] && old[2] === bodies?.[article])
      return vectors[article] as WordVector;
    const counts = new Map<number, number>();
    for (const token of tokenize(known.isOfText ? fullText(articles, article) : titles[article])) {
      const word = vocabulary.add(token);
      counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    const all = [...counts.keys()];
    const weightOf = (word: number): number => {
      const idf = Math.log((known.titles + 2) / ((known.counts[word] ?? 0) + 1));
      return idf * (known.isOfText ? 1 + Math.log(counts.get(word) ?? 1) : idf);
    };
    const words = Int32Array.from(topIndices(all.map(weightOf), MAX_WORDS), (index) => all[index]);
    const length = Math.hypot(...Array.from(words, weightOf));
    // Arrays with gaps are slow.
    while (profile.length < vocabulary.size) profile.push(0);
    while (vectors.length < titles.length) vectors.push(undefined);
    const weights = Float32Array.from(words, (word) => weightOf(word) / length);
    return (vectors[article] = {
      words,
      weights,
      sources: [titles[article], abstracts?.[article], bodies?.[article]],
    });
  }
}
