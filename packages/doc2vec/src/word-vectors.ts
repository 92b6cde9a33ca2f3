import {
  checkChoice,
  InputError,
  loadArtifact,
  packedFor,
  quote,
  readVectorText,
  rowOf,
  saveArtifact,
  toVectors,
  vectorLines,
  writeAtomically,
  type NamedVectors,
  type VectorReading,
  type Vectors,
  type VectorsInput,
} from '@newsloom/core';
import { NearestRows } from './nearest';
import { binaryPieces, readBinary } from './word2vec-binary';

const FILE_FORMATS = ['word2vec', 'word2vec-binary', 'glove'] as const;
const STORED = { kind: 'word vectors', version: 1 };

export type WordFileFormat = (typeof FILE_FORMATS)[number];

function formatOf(path: string, format?: WordFileFormat): WordFileFormat {
  return checkChoice(
    'format',
    format ?? (/\.bin(\.gz)?$/i.test(path) ? 'word2vec-binary' : 'word2vec'),
    FILE_FORMATS,
  );
}

export class WordVectors implements NamedVectors {
  readonly vectors: Vectors;
  private readonly rows: Map<string, number> = new Map();
  private readonly search: NearestRows;

  constructor(
    readonly names: readonly string[],
    vectors: VectorsInput,
  ) {
    this.vectors = toVectors(vectors, 'Word vectors');
    if (names.length !== this.vectors.rows)
      throw new InputError(`There are ${names.length} words for ${this.vectors.rows} vectors.`);
    names.forEach((name, row) => this.rows.has(name) || this.rows.set(name, row));
    this.search = new NearestRows(this.vectors);
  }

  /** Reads word2vec's text or binary format (`.bin`), or GloVe's, gzipped or not. */
  static async read(
    path: string,
    format?: WordFileFormat,
    reading: VectorReading = {},
  ): Promise<WordVectors> {
    const { names, vectors } = await (
      formatOf(path, format) === 'word2vec-binary' ? readBinary : readVectorText
    )(path, reading);
    if (names.length === 0) throw new InputError(`${path}: it has none of the words that are wanted.`);
    return new WordVectors(names, toVectors(vectors, path));
  }

  static async load(path: string): Promise<WordVectors> {
    const { names, vectors } = await loadArtifact<NamedVectors>(path, STORED);
    return new WordVectors(names, vectors);
  }

  has(word: string): boolean {
    return this.rows.has(word);
  }

  vector(word: string): Float32Array {
    const row = this.rows.get(word);
    if (row === undefined) {
      const hint = this.has(word.toLowerCase()) ? ` It has ${quote(word.toLowerCase())}.` : '';
      throw new InputError(`The vocabulary lacks the word ${quote(word)}.${hint}`);
    }
    return rowOf(this.vectors, row).slice();
  }

  /** The words nearest to a word, which is left out, or to a vector. */
  nearest(query: string | ArrayLike<number>, count: number = 10): { word: string; similarity: number }[] {
    const found =
      typeof query === 'string'
        ? this.search.find(this.vector(query), count, this.rows.get(query))
        : this.search.find(query, count);
    return found.map(({ index, similarity }) => ({ word: this.names[index], similarity }));
  }

  /** Writes a file for other tools. The default format is word2vec's: binary if the name ends in `.bin`. With `.gz`, it is gzipped. */
  async write(path: string, format?: WordFileFormat): Promise<void> {
    const chosen = formatOf(path, format);
    const header = chosen === 'word2vec' ? `${this.vectors.rows} ${this.vectors.dimensions}\n` : '';
    await writeAtomically(
      path,
      packedFor(path, chosen === 'word2vec-binary' ? binaryPieces(this) : vectorLines(this, ' ', header)),
    );
  }

  save(path: string): Promise<void> {
    return saveArtifact(path, STORED, { names: this.names, vectors: this.vectors });
  }
}
