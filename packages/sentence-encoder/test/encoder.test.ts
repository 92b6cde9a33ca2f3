// These run the real models, which are downloaded once.
import { dot } from '@newsloom/core';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { folderWith } from '../../../tools/test-support';
import { rowOf, SentenceEncoder } from '../src';
import { locate } from '../src/hub';
import reference from './reference.json';

const [ENGLISH] = Object.keys(reference.vectors);
afterEach(() => vi.unstubAllEnvs());

async function copyOfModel() {
  const folder = folderWith();
  cpSync((await locate(ENGLISH, undefined, {}, Object)).folder, folder, { recursive: true });
  return folder;
}

test.each(Object.entries(reference.vectors))(
  '%s gives the vectors of sentence-transformers, whatever the batch and threads',
  async (name, expected) => {
    const encoder = await SentenceEncoder.load(name);
    const vectors = await encoder.encode(reference.texts);
    expect(
      expected.map(
        (theirs, row) => dot(rowOf(vectors, row), Float32Array.from(theirs)) / Math.hypot(...theirs),
      ),
    ).toEqual(expected.map(() => expect.closeTo(1, 5)));
    const many = await encoder.encode([...new Array(150).fill('Some other words'), reference.texts[1]], {
      threads: 1,
    });
    expect(rowOf(many, 150)).toEqual(rowOf(vectors, 1));
    expect(await encoder.encode(['one two three'], { maxTokens: 4 })).toEqual(
      await encoder.encode(['one two']),
    );
  },
);

test('a folder must hold the very files, and a faulty or unknown kind of model is refused by name', async () => {
  const [{ identity }, folder] = [await SentenceEncoder.load(ENGLISH), await copyOfModel()];
  expect((await SentenceEncoder.load(folder, { checksum: identity.checksum })).identity).toEqual({
    model: folder,
    checksum: identity.checksum,
  });
  const config = JSON.parse(readFileSync(join(folder, 'config.json'), 'utf8'));
  const loadWith = (changes, options) => {
    writeFileSync(join(folder, 'config.json'), JSON.stringify({ ...config, ...changes }));
    return SentenceEncoder.load(folder, options);
  };
  await expect(loadWith({ num_hidden_layers: 5 }, { checksum: identity.checksum })).rejects.toThrow(
    'not the files that the model was trained with',
  );
  await expect(loadWith({ num_hidden_layers: 7 })).rejects.toThrow('expected a tensor encoder.layer.6');
  await expect(loadWith({ model_type: 'mpnet' })).rejects.toThrow('has the type mpnet');
  truncateSync(join(folder, 'model.safetensors'), 10 ** 6);
  await expect(loadWith({})).rejects.toThrow('cut short');
  await expect(SentenceEncoder.load('../no/such/folder')).rejects.toThrow('no such folder');
});

test('a download shows progress, leaves nothing half-written, and is not repeated', async () => {
  const [source, cache, asked] = [await copyOfModel(), folderWith(), []];
  let breaks = true;
  const hub = createServer(({ url }, response) => {
    asked.push(url);
    const [, file] = /^\/our\/model\/resolve\/\w+\/(.+)/.exec(url) ?? [];
    if (!file) return response.writeHead(401).end();
    const content = readFileSync(join(source, file));
    response.writeHead(200, { 'x-repo-commit': 'a'.repeat(40), 'content-length': content.length });
    if (breaks && file === 'model.safetensors')
      response.write(content.subarray(0, 1000), () => response.destroy());
    else response.end(content);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void hub.close());
  await once(hub, 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address().port}`).stubEnv('NEWSLOOM_MODELS', cache);

  await expect(SentenceEncoder.load('our/other')).rejects.toThrow('Check the name');
  await expect(SentenceEncoder.load('our/model')).rejects.toThrow('broke off');
  expect(readdirSync(cache, { recursive: true }).join()).not.toContain('safetensors');
  breaks = false;
  const stages = new Set();
  const { identity } = await SentenceEncoder.load('our/model', {
    onProgress: ({ stage }) => stages.add(stage),
  });
  expect([identity.revision, stages.has("Downloading our/model's model.safetensors")]).toEqual([
    'a'.repeat(40),
    true,
  ]);
  asked.length = 0;
  for (const options of [{}, identity]) await SentenceEncoder.load('our/model', options);
  expect(asked).toEqual([]);
});
