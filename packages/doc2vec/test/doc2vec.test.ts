import { Random, rowOf, unitRows } from '@newsloom/core';
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { distancesFrom, neighbourAgreement, sampleRows } from '../../../tools/quality';
import { abortingAt, eventLoopTurns, fileWith } from '../../../tools/test-support';
import { Doc2Vec, word2vec, WordVectors } from '../src';

/** Six themes of 30 words each; the word t2w7 belongs to theme 2. */
function corpus(count, seed = 1, length = 10) {
  const random = new Random(seed);
  const themes = Array.from({ length: count }, (_, index) => index % 6);
  const word = (theme) =>
    random.next() < 0.3 ? `common${random.below(20)}` : `t${theme}w${random.below(30)}`;
  return { themes, texts: themes.map((theme) => Array.from({ length }, () => word(theme)).join(' ')) };
}

function agreement(vectors, themes) {
  const unit = unitRows(vectors);
  return neighbourAgreement((row) => distancesFrom(unit, row), themes, sampleRows(unit.rows, 100));
}

const { texts, themes } = corpus(4000);
const SMALL = { dimensions: 20, epochs: 10 };

test.each([{}, { method: 'dm' }, { trainWords: false, epochs: 30 }])(
  'fitted and inferred vectors find the themes with %j',
  async (options) => {
    const model = await Doc2Vec.fit(texts, { ...SMALL, epochs: 20, ...options });
    const unseen = corpus(600, 2);
    // Chance is 0.17. Under DM, the context words explain most of a short text.
    const least = options.method === 'dm' ? 0.6 : 0.9;
    expect(agreement(model.documents, themes)).toBeGreaterThan(least);
    expect(agreement(await model.infer(unseen.texts), unseen.themes)).toBeGreaterThan(least);
  },
);

test.each([1, 2, 3])('three titles are enough under the defaults, with seed %i', async (seed) => {
  const model = await Doc2Vec.fit(
    ['Storm floods the harbour', 'Bank raises interest rates', 'Striker wins the cup final'],
    { seed },
  );
  const found = await Promise.all(
    ['Harbour storm', 'Interest rates fall', 'The cup'].map((query) => model.nearestDocuments(query, 1)),
  );
  expect(found.map(([{ index }]) => index)).toEqual([0, 1, 2]);
});

test('a long text is learned from to its end', async () => {
  const long = corpus(24, 1, 1500).texts.map((text) => `${'common1 common2 '.repeat(600)}${text}`);
  const model = await Doc2Vec.fit(long, SMALL);
  expect((await model.nearestDocuments(0, 3)).map(({ index }) => index % 6)).toEqual([0, 0, 0]);
});

test.each(['skip-gram', 'cbow'])('%s puts the words of a theme together', async (method) => {
  const words = await word2vec(texts, { ...SMALL, method });
  expect(words.nearest('t3w1').map(({ word }) => word.slice(0, 3))).toEqual(new Array(10).fill('t3w'));
});

test.each([1, 2, 5, 50])('a vocabulary of %i words trains to vectors of modest length', async (size) => {
  const random = new Random(size);
  const tiny = Array.from({ length: 300 }, (_, text) =>
    Array.from({ length: 400 }, () => `w${random.below(1 + (text % size))}`),
  );
  for (const options of [{}, { subsampling: 0 }, { method: 'dm', subsampling: 0 }]) {
    const { words } = await Doc2Vec.fit(tiny, { ...SMALL, epochs: 3, ...options });
    expect(Math.hypot(...words.vector('w0'))).toBeLessThan(10);
  }
});

test('the same seed and thread count give the same vectors', async () => {
  const fit = async (seed) =>
    (await Doc2Vec.fit(corpus(8000).texts, { ...SMALL, epochs: 3, threads: 3, seed })).documents.data;
  const [first, again, other] = [await fit(1), await fit(1), await fit(2)];
  expect(Buffer.from(again.buffer).equals(Buffer.from(first.buffer))).toBe(true);
  expect(other[0]).not.toBe(first[0]);
});

test('a text is inferred alike in any batch, and as zero if no word is known', async () => {
  const model = await Doc2Vec.fit(texts, SMALL);
  const batch = await model.infer(['unheard of', texts[1], texts[2]]);
  expect((await model.infer([texts[2]], { threads: 1 })).data).toEqual(rowOf(batch, 2));
  expect(rowOf(batch, 0)).toEqual(new Float32Array(20));
  expect((await model.nearestDocuments('t4w1 t4w2 t4w3')).map(({ index }) => themes[index])).toEqual(
    new Array(10).fill(4),
  );
  await expect(model.nearestDocuments('unheard of')).rejects.toThrow('no known word');
});

test('training starts from pretrained words', async () => {
  const initialWords = new WordVectors(
    ['t0w0', 'absent'],
    [
      [1, 2, 3],
      [4, 5, 6],
    ],
  );
  const model = await Doc2Vec.fit(texts, { initialWords, learningRate: 0, epochs: 1 });
  expect([...model.words.vector('t0w0')]).toEqual([1, 2, 3]);
  await expect(Doc2Vec.fit(texts, { initialWords, dimensions: 4 })).rejects.toThrow(
    'expected 4 dimensions, found 3',
  );
});

test('pretrained words match in any letter case, and the exact spelling wins', async () => {
  const initialWords = new WordVectors(
    ['Paris', 'Bank', 'bank'],
    [
      [1, 2],
      [3, 4],
      [5, 6],
    ],
  );
  const { words } = await Doc2Vec.fit(['paris bank', 'bank paris'], {
    initialWords,
    learningRate: 0,
    epochs: 1,
  });
  expect([...words.vector('paris'), ...words.vector('bank')]).toEqual([1, 2, 5, 6]);
});

test('a model is saved and loaded, and asks for its custom tokenizer', async () => {
  const tokenizer = (text) => text.split('|');
  const [model, path] = [
    await Doc2Vec.fit(['New York|is big', 'is big|Old York'], { tokenizer }),
    fileWith('model.bin'),
  ];
  await model.save(path);
  await expect(Doc2Vec.load(path)).rejects.toThrow('custom tokenizer');
  const loaded = await Doc2Vec.load(path, { tokenizer });
  expect(loaded.words.names).toContain('New York');
  expect([loaded.documents, await loaded.infer(['Old York'])]).toEqual([
    model.documents,
    await model.infer(['Old York']),
  ]);
});

test('a long fit reports progress, lets the event loop run, and can be aborted', async () => {
  const reports = [];
  expect(
    await eventLoopTurns(() => Doc2Vec.fit(texts, { onProgress: (report) => reports.push(report) })),
  ).toBeGreaterThan(2);
  expect(reports.at(-1)).toEqual({ stage: 'Text vectors', done: 800_000, total: 800_000 });
  await expect(Doc2Vec.fit(texts, abortingAt(/Text vectors/))).rejects.toThrow(/abort/);
});

test.each([
  [[], {}, 'no texts'],
  [['!'], {}, 'No word occurs'],
  ['one text', {}, 'array of texts'],
  [['a', null], {}, 'Text 1'],
  [['a'], { dimensions: 0 }, 'dimensions is 0'],
  [['a'], { windw: 2 }, 'Did you mean "window"?'],
])('bad input %j %j', async (input, options, message) => {
  await expect(Doc2Vec.fit(input, options)).rejects.toThrow(message);
});

describe('word files', () => {
  const words = new WordVectors(
    ['café', '東京'],
    [
      [0.1, -2],
      [1e-7, 32],
    ],
  );

  test.each(['word2vec', 'word2vec-binary', 'glove'])('%s comes back exactly', async (format) => {
    const path = fileWith('words');
    await words.write(path, format);
    const read = await WordVectors.read(path, format);
    expect([read.names, read.vectors]).toEqual([words.names, words.vectors]);
  });

  test("the binary layout is word2vec's", async () => {
    const path = fileWith('words.bin');
    await new WordVectors(['a'], [[1]]).write(path);
    expect(readFileSync(path, 'latin1')).toBe('1 1\na \0\0\x80\x3f\n');
  });

  test('gzipped files are read, and bad ones named', async () => {
    expect((await WordVectors.read(fileWith('a.txt.gz', gzipSync('a 1 2\r\nb 3 4\r\n')))).names).toEqual([
      'a',
      'b',
    ]);
    await expect(WordVectors.read(fileWith('a.txt', '3 2\na 1 2\n'))).rejects.toThrow(
      'announces 3 vectors, but 1 follow',
    );
    await expect(WordVectors.read(fileWith('a.txt', 'a 1 2\nb 1 x\n'))).rejects.toThrow(
      'a.txt:2: expected a number',
    );
    await expect(WordVectors.read(fileWith('a.bin', '2 1\na 1234'))).rejects.toThrow('cut short');
    await expect(new WordVectors(['two words'], [[1]]).write(fileWith('a.txt'))).rejects.toThrow(
      'cannot be written',
    );
  });
});

test.each(['words.bin.gz', 'words.txt.gz'])('%s is gzipped', async (name) => {
  const [path, words] = [
    fileWith(name),
    new WordVectors(
      ['up', 'down'],
      [
        [1, 2],
        [3, 4],
      ],
    ),
  ];
  await words.write(path);
  expect([
    gunzipSync(readFileSync(path)).toString('latin1', 0, 6),
    (await WordVectors.read(path)).vectors,
  ]).toEqual(['2 2\nup', words.vectors]);
});

test('a faulty line of a word file is skipped and named, where that is asked for', async () => {
  const path = fileWith('words.txt', 'up 1 2\nlame 1\ndown 3 4\nleft 5 6');
  await expect(WordVectors.read(path)).rejects.toThrow('words.txt:2');
  const notes = [];
  const { names } = await WordVectors.read(path, 'glove', {
    isWanted: (name) => name.length !== 4 || name === 'down',
    onSkip: (note) => notes.push(note),
  });
  expect([names, notes]).toEqual([['up', 'down'], [expect.stringMatching(/words.txt:2: .* skipped/)]]);
});

test('a word file far larger than the heap is read', () => {
  const path = fileWith('glove.txt');
  const numbers = ' 0.123456789012345678'.repeat(100);
  for (let first = 0; first < 80_000; first += 1000)
    appendFileSync(
      path,
      Array.from({ length: 1000 }, (_, at) => `a-rather-long-word-${first + at}${numbers}\n`).join(''),
    );
  const code = `import { WordVectors } from '@newsloom/doc2vec'; console.log(String((await WordVectors.read(process.argv[1])).names.length));`;
  const words = ['--max-old-space-size=64', '--input-type=module', '-e', code, path];
  expect(execFileSync(process.execPath, words, { cwd: import.meta.dirname, encoding: 'utf8' })).toBe(
    '80000\n',
  );
});
