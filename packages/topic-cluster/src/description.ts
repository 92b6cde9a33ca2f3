// The words and phrases that describe a topic to a person.
import {
  forEachRow,
  IdIndex,
  listAt,
  listCount,
  ListsBuilder,
  yieldToEventLoop,
  type Controls,
  type Lists,
} from '@newsloom/core';
import { tokenize } from '@newsloom/text';
import { stopWordsFor } from './stop-words';

/** No phrase goes across punctuation, or across what is left of a contraction. */
const BREAK = /\b[a-z]{1,7}n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|[^\p{L}\p{N}\p{M}\p{Join_Control} -]+| - /iu;
const WITHOUT_SPACES =
  /^[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+$/u;
/** Numbers, ordinals, lone letters, and Japanese endings. */
const FILLER = /^(\p{N}+\p{L}{0,2}|\P{sc=Han}|\p{sc=Hiragana}+)$/u;
/** A word gives way to a phrase that it stands in, in this share of the topic's texts that have the word. */
const PHRASE_SHARE = 0.6;
const MAX_PHRASE_WORDS = 3;
/** In the numbered texts, between two runs of words. */
const GAP = -1;

/** Forms of one word, such as "storm" and "storms", begin alike and differ in a short ending. */
function isNearRepeat(left: string, right: string): boolean {
  let shared = 0;
  while (shared < left.length && left[shared] === right[shared]) shared++;
  const [shorter, longer] = [Math.min(left.length, right.length), Math.max(left.length, right.length)];
  if (WITHOUT_SPACES.test(left)) return left.includes(right) || right.includes(left);
  return shared === shorter
    ? longer - shared <= Math.min(3, shared - 2) || shorter === longer
    : shared >= Math.max(5, shorter - 2) && longer - shared <= 3;
}

async function numbered(
  texts: readonly string[],
  controls: Controls,
): Promise<{ words: readonly string[]; tokens: Lists }> {
  const [index, builder, counts] = [new IdIndex(), new ListsBuilder(), [] as number[]];
  const add = (row: number): void => {
    for (const run of texts[row].split(BREAK)) {
      for (const token of tokenize(run)) {
        const word = index.add(token);
        counts[word] = (counts[word] ?? 0) + 1;
        builder.push(word);
      }
      builder.push(GAP);
    }
    builder.endList();
  };
  await forEachRow(texts.length, add, controls);
  const stopWords = await stopWordsFor(new Map(index.ids.map((word, number) => [word, counts[number]])));
  const isDropped = index.ids.map((word) => stopWords.has(word) || FILLER.test(word));
  const { offsets, values } = builder.build();
  return {
    words: index.ids,
    tokens: { offsets, values: values.map((word) => (isDropped[word] ? GAP : word)) },
  };
}

/** Where a word stands among the tokens, in which text each place is, and in how many texts. */
interface Uses {
  places: number[];
  texts: number[];
  count: number;
}

function placesIn({ offsets, values }: Lists, texts: Iterable<number>): Map<number, Uses> {
  const found = new Map<number, Uses>();
  for (const text of texts)
    for (let place = offsets[text]; place < offsets[text + 1]; place++) {
      if (values[place] === GAP) continue;
      const own = found.getOrInsertComputed(values[place], () => ({ texts: [], places: [], count: 0 }));
      own.count += Number(own.texts.at(-1) !== text);
      own.texts.push(text);
      own.places.push(place);
    }
  return found;
}

/** Grows a word to either side, for as long as most of its texts agree on the next word. */
function phraseAround(values: Int32Array, { texts, places, count }: Uses): number[] {
  let [uses, first, last] = [[...places.keys()], 0, 0];
  while (last - first + 1 < MAX_PHRASE_WORDS) {
    const options = [first - 1, last + 1].flatMap((offset) =>
      Array.from(
        Map.groupBy(uses, (use) => values[places[use] + offset] ?? GAP),
        ([word, own]) => ({
          offset,
          own,
          size: word === GAP ? 0 : new Set(own.map((use) => texts[use])).size,
        }),
      ),
    );
    const { offset, own, size } = options.reduce((best, option) => (option.size > best.size ? option : best));
    if (size < Math.max(2, PHRASE_SHARE * count) || own.length < (PHRASE_SHARE / 2) * places.length) break;
    [uses, first, last] = [own, Math.min(first, offset), Math.max(last, offset)];
  }
  return Array.from(values.subarray(places[uses[0]] + first, places[uses[0]] + last + 1));
}

/**
 * Class-based TF-IDF (Grootendorst, 2022), counted in texts: a word weighs n · ln(1 + A / f), where n of the topic's texts
 * have it, f of all texts, and A is the mean size of a topic.
 */
export async function describeTopics(
  members: Lists,
  texts: readonly string[],
  count: number,
  controls: Controls,
): Promise<string[][]> {
  const { words, tokens } = await numbered(texts, controls);
  const [overall, seenIn] = [new Int32Array(words.length), new Int32Array(words.length).fill(-1)];
  texts.forEach((_, text) => {
    for (const word of listAt(tokens, text))
      if (word !== GAP && seenIn[word] !== text) [overall[word], seenIn[word]] = [overall[word] + 1, text];
  });
  const meanSize = members.values.length / listCount(members);
  return Array.fromAsync({ length: listCount(members) }, async (_, topic) => {
    await yieldToEventLoop(controls);
    const ranked = Array.from(placesIn(tokens, listAt(members, topic)), ([word, uses]) => ({
      uses,
      weight: uses.count * Math.log1p(meanSize / overall[word]),
    }));
    const [terms, used]: string[][] = [[], []];
    for (const { uses } of ranked.sort((left, right) => right.weight - left.weight)) {
      if (terms.length === count) break;
      const isUsed = (word: string): boolean => used.some((other) => isNearRepeat(word, other));
      const word = words[tokens.values[uses.places[0]]];
      if (isUsed(word)) continue;
      const whole = phraseAround(tokens.values, uses).map((number) => words[number]);
      const phrase = whole.some(isUsed) ? [word] : whole;
      const term = phrase.join(phrase.every((part) => WITHOUT_SPACES.test(part)) ? '' : ' ');
      // One character is seldom a word by itself.
      if (term.length === 1) continue;
      terms.push(term);
      used.push(...phrase.filter((part) => part.length > 1), ...(phrase.length > 1 ? [term] : []));
    }
    return terms;
  });
}
