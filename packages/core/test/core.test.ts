import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { fileWith } from '../../../tools/test-support';
import {
  fingerprint,
  groupByKey,
  loadArtifact,
  Random,
  readLines,
  readWholeText,
  saveArtifact,
  selectLists,
  toLists,
  topIndices,
  toVectors,
  writeAtomically,
} from '../src';

describe('stored files', () => {
  const format = { kind: 'sample', version: 1 };
  const value = {
    name: 'é',
    nested: [{ floats: Float32Array.of(1.5, -2) }],
    ints: Int32Array.of(1, 2, 3).subarray(1),
  };

  test('come back whole', async () => {
    const path = fileWith('a.bin');
    await saveArtifact(path, format, value);
    expect(await loadArtifact(path, format)).toEqual(value);
  });

  test('any changed or missing byte is noticed', async () => {
    const path = fileWith('a.bin');
    await saveArtifact(path, format, value);
    const bytes = readFileSync(path);
    for (let at = 0; at < bytes.length; at += 3) {
      for (const damaged of [
        bytes.subarray(0, at),
        bytes.map((byte, index) => (index === at ? byte ^ 1 : byte)),
      ]) {
        writeFileSync(path, damaged);
        await expect(loadArtifact(path, format)).rejects.toThrow(/damaged|not a file saved by newsloom/);
      }
    }
  });

  test('another kind or a newer version is named', async () => {
    const path = fileWith('a.bin');
    await saveArtifact(path, { kind: 'sample', version: 2 }, value);
    await expect(loadArtifact(path, format)).rejects.toThrow('format 2, and this release reads format 1');
    await expect(loadArtifact(path, { kind: 'other', version: 2 })).rejects.toThrow(
      'expected other, found sample',
    );
  });

  test('a failed write leaves the old file and nothing else', async () => {
    const path = fileWith('a.txt', 'old');
    function* failing() {
      yield 'new';
      throw new Error('stop');
    }
    await expect(writeAtomically(path, failing())).rejects.toThrow('stop');
    expect([readFileSync(path, 'utf8'), readdirSync(dirname(path))]).toEqual(['old', ['a.txt']]);
  });

  test('a fingerprint follows every value', () => {
    expect(fingerprint({ a: Int32Array.of(1) })).toBe(fingerprint({ a: Int32Array.of(1) }));
    expect(fingerprint({ a: Int32Array.of(1) })).not.toBe(fingerprint({ a: Int32Array.of(2) }));
  });
});

test.each([
  ['a.txt', '\ufeffé\r\n\r\nb\rc'],
  ['a.txt.gz', gzipSync('é\n\nb\nc\n')],
  ['a.txt', Buffer.from('\ufeffé\r\n\r\nb\r\nc\r\n', 'utf16le')],
])('lines keep their numbers in %s %#', async (name, content) => {
  const lines = [];
  await readLines(fileWith(name, content), (line, number) => lines.push(`${number}${line}`));
  expect(lines).toEqual(['1é', '3b', '4c']);
});

test('a file has one encoding, which its first letters beyond ASCII decide', async () => {
  const filler = Buffer.from('plain words\n'.repeat(50_000));
  const [utf8, latin] = ['utf8', 'latin1'].map((encoding) => Buffer.from('un café\n', encoding));
  for (const word of [utf8, latin])
    expect((await readWholeText(fileWith('a.txt', Buffer.concat([filler, word])))).slice(-8)).toBe(
      'un café\n',
    );
  await expect(readWholeText(fileWith('a.txt', Buffer.concat([utf8, filler, latin])))).rejects.toThrow(
    'a.txt: the text is damaged, or mixes encodings',
  );
});

test('lists', () => {
  expect(selectLists(toLists([[1, 2, 3], [], [4]]), [2, 0], 2)).toEqual(toLists([[4], [2, 3]]));
  expect(groupByKey(Int32Array.of(1, -1, 0, 1), 3)).toEqual(toLists([[2], [0, 3], []]));
});

test('topIndices matches a full sort', () => {
  const random = new Random(1);
  const scores = Array.from({ length: 500 }, () => random.below(40));
  expect(topIndices(scores, 17)).toEqual(
    [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, 17),
  );
});

test.each([
  [[], 'empty'],
  [[[1, 2], [3]], 'row 1 has 1 dimensions'],
  [[[1, NaN]], 'row 0, column 1 is NaN'],
  [[[1, null]], 'not a number'],
  [{ rows: 2, dimensions: 2, data: [1] }, 'need 4 values'],
])('bad vectors %j', (input, message) => {
  expect(() => toVectors(input, 'x')).toThrow(message);
});
