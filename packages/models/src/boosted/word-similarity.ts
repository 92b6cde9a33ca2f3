import type { Articles } from '@newsloom/core';
import { titleWordsOf, type TitleWords, type WordCounts } from '../title-words';

/** Cosines between titles by their words, each weighing IDF². A word that training never saw weighs most. */
export class WordSimilarity {
  private readonly titles: TitleWords;
  private readonly frequencyOf: (word: number) => number;
  /** By word. The profile is all zeros between calls. */
  private readonly weights: number[] = [];
  private readonly profile: number[] = [];

  constructor(
    articles: Articles,
    private readonly known: WordCounts,
  ) {
    this.titles = titleWordsOf(articles);
    this.frequencyOf = this.titles.frequencies(known);
  }

  /** For each of `spans`, which rise: each candidate's cosine to the sum of that many of the latest clicks. */
  cosines(clicks: Int32Array, candidates: Int32Array, spans: number[]): Float32Array[] {
    const { weights, profile } = this;
    const used: number[] = [];
    let next = clicks.length - 1;
    const listed = Array.from(candidates, (candidate) => this.wordsOf(candidate));
    const results = spans.map((span) => {
      for (; next >= Math.max(0, clicks.length - span); next--) {
        const words = this.wordsOf(clicks[next]);
        const factor = 1 / this.lengthOf(words);
        for (let index = 0; index < words.length; index++) {
          if (profile[words[index]] === 0) used.push(words[index]);
          profile[words[index]] += factor * weights[words[index]];
        }
      }
      const length = Math.sqrt(used.reduce((sum, word) => sum + profile[word] * profile[word], 0));
      const cosines = new Float32Array(listed.length);
      listed.forEach((words, place) => {
        let sum = 0;
        for (let index = 0; index < words.length; index++)
          sum += profile[words[index]] * weights[words[index]];
        if (sum > 0) cosines[place] = sum / (length * this.lengthOf(words));
      });
      return cosines;
    });
    for (const word of used) profile[word] = 0;
    return results;
  }

  private wordsOf(article: number): Int32Array {
    const words = this.titles.of(article);
    for (let word = this.weights.length; word < this.titles.vocabulary.size; word++) {
      this.weights.push(Math.log((this.known.titles + 2) / (this.frequencyOf(word) + 1)) ** 2);
      this.profile.push(0);
    }
    return words;
  }

  private lengthOf(words: Int32Array): number {
    const { weights } = this;
    let squares = 0;
    for (let index = 0; index < words.length; index++)
      squares += weights[words[index]] * weights[words[index]];
    return Math.sqrt(squares);
  }
}
