// Any bytes give a result or an InputError, and soon. FUZZ_SECONDS and FUZZ_SEED give a longer run, or another.
import { isInputError, loadArtifact, Random, readVectorText, saveArtifact } from '@newsloom/core';
import { WordVectors } from '@newsloom/doc2vec';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { fileWith, folderWith } from '../../../tools/test-support';
import { inspectDataset, readDataset, readTitles, readTruth } from '../src';
import { ARTICLES, CLEAN, EVENTS, lines, RDF_XML, RSS, TRIPLES, workbook } from './site';
import { parquetOf, zipOf } from './support';

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0.4);
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const MAX_MILLISECONDS = 5000;
const PIECES = [
  ...[
    '"',
    "'",
    ',',
    ';',
    '|',
    '\t',
    '\n',
    '\r',
    ' ',
    '\0',
    '\xff\xfe',
    '\xe9',
    '[',
    ']',
    '{',
    '}',
    '<',
    '&#',
    '\\',
    '-1',
    ':',
    '/',
  ],
  ...[
    '',
    'NULL',
    '__proto__',
    'constructor',
    'Total',
    '1e999',
    '9'.repeat(25),
    '99999999999',
    '31/02/25',
    ' '.repeat(3000),
    '1'.repeat(3000),
    '['.repeat(3000),
  ],
].map((text) => Buffer.from(text, 'latin1'));

function mutate(original, random) {
  let bytes = Buffer.from(original);
  for (let count = 1 + random.below(4); count > 0; count--) {
    const [at, from] = [random.below(bytes.length + 1), random.below(bytes.length + 1)];
    const piece = [
      random.pick(PIECES),
      random.pick(PIECES),
      bytes.subarray(from, from + random.below(80)),
      Buffer.of(random.below(256)),
    ][random.below(4)];
    bytes = Buffer.concat([
      bytes.subarray(0, at),
      piece,
      bytes.subarray(at + random.pick([0, 0, 1, piece.length, 12, 1e6])),
    ]);
  }
  return bytes;
}

const MIND = {
  'news.tsv': 'N1\ta\tb\tOne\t\t\t[{"WikidataId":"Q1"}]\t[]\nN2\ta\tb\tTwo\t\t\t[]\t[]',
  'behaviors.tsv': '1\tU1\t11/9/2019 9:05:58 AM\tN1\tN1-0 N2-1\n2\tU2\t11/19/2019 9:05:58 PM\t\tN2-0 N1-1',
};
const OPENKE = { 'entity2id.txt': '2\na 0\nb 1', 'relation2id.txt': '1\nr 0', 'train2id.txt': '1\n0 1 0' };
const dataset = async (path) => inspectDataset(await readDataset(dirname(path)));
const without = (stem) =>
  Object.fromEntries(Object.entries(CLEAN).filter(([name]) => !name.startsWith(stem)));
const FORMAT = { kind: 'anything', version: 1 };

async function saved(name, write) {
  const path = fileWith(name);
  await write(path);
  return readFileSync(path);
}

test.each([
  ...Object.entries(CLEAN).map(([name, content]) => [name, dataset, () => content, CLEAN]),
  ...Object.entries(MIND).map(([name, content]) => [name, dataset, () => content, MIND]),
  ...Object.entries(OPENKE).map(([name, content]) => [
    name,
    dataset,
    () => content,
    { ...without('graph'), ...OPENKE },
  ]),
  ['events.jsonl', dataset, () => EVENTS.map((row) => JSON.stringify(row)).join('\n'), without('events')],
  ['events.parquet', dataset, () => parquetOf(EVENTS), without('events')],
  ['articles.json', dataset, () => JSON.stringify(ARTICLES), without('articles')],
  ['articles.xlsx', dataset, () => workbook(ARTICLES), without('articles')],
  ['articles.xml', dataset, () => RSS, without('articles')],
  ['graph.rdf', dataset, () => RDF_XML, without('graph')],
  ['graph.txt', dataset, () => lines(TRIPLES, ' '), without('graph')],
  ['data.zip', readDataset, () => zipOf(CLEAN, { level: 0 })],
  [
    'titles.txt',
    readTitles,
    () =>
      lines(
        ARTICLES.map(({ title, category }) => [title, category]),
        '\t',
      ),
  ],
  ['truth.txt', readTruth, () => '1 [0,1]\n2 [1,0,0]'],
  ['words.vec', readVectorText, () => '2 3\nup 1 2 3\ndown 0.5 -1 1e-3'],
  [
    'words.bin',
    WordVectors.read,
    () =>
      saved('w.bin', (path) =>
        new WordVectors(
          ['up', 'down'],
          [
            [1, 2],
            [3, 4],
          ],
        ).write(path),
      ),
  ],
  [
    'stored',
    (path) => loadArtifact(path, FORMAT),
    () => saved('s', (path) => saveArtifact(path, FORMAT, { values: Int32Array.of(1, 2) })),
  ],
])(
  '%s',
  async (name, read, make, others) => {
    const [path, original] = [join(folderWith(others), name), await make()];
    writeFileSync(path, original);
    await read(path);
    const end = performance.now() + 1000 * SECONDS;
    for (let round = 0; round < 20 || performance.now() < end; round++) {
      writeFileSync(path, mutate(original, new Random(SEED, round)));
      const began = performance.now();
      await read(path).catch((error) =>
        expect(isInputError(error), `round ${round}: ${error.stack}`).toBe(true),
      );
      expect(performance.now() - began, `round ${round}`).toBeLessThan(MAX_MILLISECONDS);
    }
  },
  1000 * (60 + SECONDS),
);
