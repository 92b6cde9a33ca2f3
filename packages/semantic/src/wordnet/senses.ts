import {
  evenSample,
  InputError,
  ListsBuilder,
  range,
  memoize,
  Stage,
  type Controls,
  type Lists,
} from '@newsloom/core';
import { tokenize } from '@newsloom/text';
import { PARTS_OF_SPEECH, type PartOfSpeech, type WordNet } from './wordnet';

const PARTS: Record<string, PartOfSpeech | undefined> = {
  NOUN: 'noun',
  PROPN: 'noun',
  VERB: 'verb',
  ADJ: 'adj',
  ADV: 'adv',
};
const TITLES_PER_SLICE = 256;
const LANGUAGE_SAMPLE_SIZE = 2000;
/** WordNet knows about four in five of the longer words of English headlines, and one in seven of Danish ones. */
const MIN_KNOWN_SHARE = 0.45;

/** WordNet has words that other languages spell alike, so it would score their text, and give noise. */
export function checkEnglish(titles: readonly string[], wordNet: WordNet): void {
  const sample = Array.from(evenSample(range(titles.length), LANGUAGE_SAMPLE_SIZE), (row) => titles[row]);
  const words = sample.flatMap((title) => tokenize(title)).filter((word) => /^\D{4}|[^\0-\x7f]/.test(word));
  const isKnown = (word: string): boolean =>
    [word, word.replace(/(s|ed|ing)$/, '')].some((lemma) =>
      PARTS_OF_SPEECH.some((part) => wordNet.sensesOf(lemma, part).length > 0),
    );
  const share = words.filter(isKnown).length / words.length;
  if (share < MIN_KNOWN_SHARE)
    throw new InputError(
      `It needs English titles, and WordNet knows only ${Math.round(100 * share)}% of the words of these.`,
    );
}

interface Word {
  lemma: string;
  part?: PartOfSpeech;
}

/** Gives a text's lemmas with their parts of speech. A stop word has none. */
async function loadTagger(): Promise<(text: string) => Word[]> {
  const [{ default: wink }, { default: model }] = await Promise.all([
    import('wink-nlp'),
    import('wink-eng-lite-web-model'),
  ]);
  const nlp = wink(model, ['pos']);
  const { lemma, pos, stopWordFlag } = nlp.its;
  return (text) => {
    // In a headline, capitals would make every word a proper noun.
    const tokens = nlp.readDoc(text.toLowerCase()).tokens();
    const [lemmas, tags, stops] = [lemma, pos, stopWordFlag].map(
      (property) => tokens.out(property as typeof pos) as string[],
    );
    return lemmas.map((lemma, index) => ({
      lemma: lemma,
      part: stops[index] ? undefined : PARTS[tags[index]],
    }));
  };
}

let tagger: ReturnType<typeof loadTagger> | undefined;
/** Several models usually read the same titles. */
const known: WeakMap<readonly string[], { titles: readonly string[]; synsets: Lists; seconds: number }> =
  new WeakMap();

/** Each title's synsets. A word's sense is the one whose gloss and words share most with the title (Lesk), the most frequent on a tie. */
export async function synsetsIn(
  titles: readonly string[],
  wordNet: WordNet,
  controls: Controls = {},
): Promise<{ synsets: Lists; savedSeconds: number }> {
  const earlier = known.get(titles);
  if (earlier?.titles.length === titles.length && titles.every((title, row) => title === earlier.titles[row]))
    return { synsets: earlier.synsets, savedSeconds: earlier.seconds };
  const began = performance.now();
  const tag = await (tagger ??= loadTagger());
  const signature = memoize(
    (synset) => new Set(tokenize(`${wordNet.words(synset)} ${wordNet.gloss(synset)}`)),
  );
  const synsets = new ListsBuilder();
  const addTitle = (title: string): void => {
    const words = tag(title);
    const context = [...new Set(words.filter(({ part }) => part).map(({ lemma }) => lemma))];
    for (let index = 0; index < words.length; index++) {
      const { lemma, part } = words[index];
      if (!part) continue;
      const compound =
        words[index + 1]?.part === 'noun'
          ? wordNet.sensesOf(`${lemma}_${words[index + 1].lemma}`, 'noun')
          : [];
      const targetLemmas = [lemma, compound.length > 0 ? words[++index].lemma : lemma];
      const senses = compound.length > 0 ? compound : wordNet.sensesOf(lemma, part);
      const overlaps = senses.map((sense) =>
        senses.length > 1
          ? context.filter((word) => signature(sense).has(word) && !targetLemmas.includes(word)).length
          : 0,
      );
      if (senses.length > 0) synsets.push(senses[overlaps.indexOf(Math.max(...overlaps))]);
    }
    synsets.endList();
  };
  await new Stage('Finding synsets', titles.length, controls).inSlices(
    titles.length,
    TITLES_PER_SLICE,
    (from, to) => titles.slice(from, to).forEach(addTitle),
  );
  const found = {
    titles: titles.slice(),
    synsets: synsets.build(),
    seconds: (performance.now() - began) / 1000,
  };
  known.set(titles, found);
  return { synsets: found.synsets, savedSeconds: 0 };
}
