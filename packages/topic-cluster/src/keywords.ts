import { listAt, listCount, range, type Lists } from '@newsloom/core';

type Tokens = readonly (readonly string[])[];

function textsWithEachWord(tokens: Tokens, texts: Int32Array): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts)
    for (const word of new Set(tokens[text])) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** Ranks by p · ln(p / q), where p is the share of the topic's texts that have the word, and q the share of all texts. */
export function keywordsOf(members: Lists, tokens: Tokens, count: number): string[][] {
  const overall = textsWithEachWord(tokens, range(tokens.length));
  return Array.from({ length: listCount(members) }, (_, topic) => {
    const texts = listAt(members, topic);
    const scored = Array.from(textsWithEachWord(tokens, texts), ([word, inTopic]) => {
      const [p, q] = [inTopic / texts.length, (overall.get(word) ?? inTopic) / tokens.length];
      return { word, p, score: p * Math.log(p / q) };
    });
    return scored
      .sort((left, right) => right.score - left.score || right.p - left.p)
      .slice(0, count)
      .map(({ word }) => word);
  });
}
