import { IntBuffer, ListsBuilder, type Graph } from '@newsloom/core';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

export const PARTS_OF_SPEECH = ['noun', 'verb', 'adj', 'adv'] as const;
export type PartOfSpeech = (typeof PARTS_OF_SPEECH)[number];

/** Every pointer symbol of the database. */
const RELATIONS: Record<string, string> = {
  '@': 'hypernym',
  '@i': 'instance hypernym',
  '~': 'hyponym',
  '~i': 'instance hyponym',
  '!': 'antonym',
  '#m': 'member holonym',
  '#s': 'substance holonym',
  '#p': 'part holonym',
  '%m': 'member meronym',
  '%s': 'substance meronym',
  '%p': 'part meronym',
  '=': 'attribute',
  '+': 'derivation',
  ';c': 'topic',
  '-c': 'topic member',
  ';r': 'region',
  '-r': 'region member',
  ';u': 'usage',
  '-u': 'usage member',
  '*': 'entailment',
  '>': 'cause',
  '^': 'also see',
  $: 'verb group',
  '&': 'similar',
  '<': 'participle',
  '\\': 'pertainym',
};
/** Satellite adjectives are adjectives. */
const BY_LETTER: Record<string, number> = { n: 0, v: 1, a: 2, s: 2, r: 3 };
const BY_DIGIT = [-1, 0, 1, 2, 3, 2];
const LETTERS = 'nvar';

/** A bundler would move the package's code away from its files, so the name is kept where it does not look. */
const DATABASE = ['wordnet', 'db'].join('-');

let loading: Promise<WordNet> | undefined;

function keyOf(offset: string, part: number): number {
  return 4 * Number(offset) + part;
}

/** Princeton's WordNet 3.1. Synsets are numbered from 0, and have ids like 02086723-n. */
export class WordNet {
  readonly graph: Graph;
  /** As indices into PARTS_OF_SPEECH. */
  readonly parts: Uint8Array;
  /** How often each synset was tagged in the semantic concordances. */
  readonly tagCounts: Int32Array;
  private readonly lines: string[] = [];
  private readonly numbers: Map<number, number> = new Map();
  /** By a lemma and its part of speech, the most frequent first. */
  private readonly senses: Map<string, number[]> = new Map();

  private constructor(data: string[], senseIndex: string) {
    const [parts, entityIds] = [[] as number[], [] as string[]];
    data.forEach((text, part) => {
      // The licence at the top is indented.
      for (const line of text.split('\n').filter((line) => line > '0')) {
        this.numbers.set(keyOf(line.slice(0, 8), part), this.lines.push(line) - 1);
        parts.push(part);
        entityIds.push(`${line.slice(0, 8)}-${LETTERS[part]}`);
      }
    });
    this.parts = Uint8Array.from(parts);
    this.graph = { entityIds, relationIds: Object.values(RELATIONS), ...this.readPointers() };
    this.tagCounts = new Int32Array(parts.length);
    for (const line of senseIndex.trimEnd().split('\n')) {
      const [key, offset, rank, count] = line.split(' ');
      const end = key.indexOf('%');
      const part = BY_DIGIT[Number(key[end + 1])];
      const [synset, lemma] = [this.numbers.get(keyOf(offset, part)) as number, part + key.slice(0, end)];
      const senses = this.senses.get(lemma) ?? [];
      this.senses.set(lemma, senses);
      senses[Number(rank) - 1] = synset;
      this.tagCounts[synset] += Number(count);
    }
  }

  /** It is read once in a process. */
  static load(): Promise<WordNet> {
    const read = async (): Promise<WordNet> => {
      const { path }: { path: string } = (await import(DATABASE)).default;
      const [senseIndex, ...data] = await Promise.all(
        ['index.sense', ...PARTS_OF_SPEECH.map((part) => `data.${part}`)].map((name) =>
          readFile(join(path, name), 'latin1'),
        ),
      );
      return new WordNet(data, senseIndex);
    };
    return (loading ??= read());
  }

  /** Of a lemma in lower case, with _ between its words. The most frequent comes first. */
  sensesOf(lemma: string, part: PartOfSpeech): number[] {
    return this.senses.get(PARTS_OF_SPEECH.indexOf(part) + lemma)?.filter((synset) => synset >= 0) ?? [];
  }

  /** -1 for an unknown id. */
  find(id: string): number {
    return this.numbers.get(keyOf(id.slice(0, 8), BY_LETTER[id[9]])) ?? -1;
  }

  words(synset: number): string[] {
    const fields = this.lines[synset].split(' ');
    return Array.from({ length: parseInt(fields[3], 16) }, (_, word) =>
      fields[4 + 2 * word].replace(/\(\w+\)$/, '').replaceAll('_', ' '),
    );
  }

  label(synset: number): string {
    return this.words(synset).slice(0, 3).join(', ');
  }

  gloss(synset: number): string {
    return this.lines[synset].slice(this.lines[synset].indexOf('|') + 1).trim();
  }

  private readPointers(): Pick<Graph, 'offsets' | 'relations' | 'tails'> {
    const symbols = new Map(Object.keys(RELATIONS).map((symbol, relation) => [symbol, relation]));
    const [relations, tails] = [new IntBuffer(), new ListsBuilder()];
    for (const line of this.lines) {
      const fields = line.slice(0, line.indexOf('|')).split(' ');
      const first = 5 + 2 * parseInt(fields[3], 16);
      for (let index = first; index < first + 4 * Number(fields[first - 1]); index += 4) {
        relations.push(symbols.get(fields[index]) as number);
        tails.push(this.numbers.get(keyOf(fields[index + 1], BY_LETTER[fields[index + 2]])) as number);
      }
      tails.endList();
    }
    const { offsets, values } = tails.build();
    return { offsets, relations: relations.toArray(), tails: values };
  }
}
