import { generateNewsroom } from '@newsloom/datasets';
import { TrainedModel } from '@newsloom/recommender';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { fileWith } from '../../../tools/test-support';
import { serve } from '../src';

const SMALL = {
  textEmbedder: { dimensions: 24, epochs: 8 },
  graphEmbedder: { dimensions: 8, epochs: 3 },
  training: { epochs: 1 },
};
export const data = generateNewsroom({
  articles: 900,
  readers: 60,
  impressions: 300,
  candidates: 6,
  towns: 2,
});
export const { ids } = data.catalogue.articles;
const folder = mkdtempSync(join(tmpdir(), 'newsloom-test-'));

beforeAll(async () => {
  for (const [name, settings] of Object.entries({
    nrteh: SMALL,
    'nrteh-live': { content: SMALL },
    trending: {},
  }))
    await (await TrainedModel.train(name, data, settings)).save(join(folder, name));
});
afterAll(() => rmSync(folder, { recursive: true }));

/** A model's file, for one test. */
export function copyOf(name) {
  const path = fileWith('news.model');
  cpSync(join(folder, name), path);
  return path;
}

export async function start({ name = 'nrteh', database = fileWith('events.db'), model, ...options } = {}) {
  model ??= await TrainedModel.load(join(folder, name));
  const logged = [];
  const log = { write: (line) => logged.push(JSON.parse(line)) };
  const server = await serve(model, { database, port: 0, log, ...options });
  let closed;
  const close = () => (closed ??= server.close());
  onTestFinished(close);
  const call = (method, path, body, headers = {}) =>
    new Promise((resolve, reject) => {
      const all = { ...(body !== undefined && { 'content-type': 'application/json' }), ...headers };
      const sent = request(server.url + path, { method, headers: all, agent: false }, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        resolve({
          text,
          ...(/^application\/json/.test(response.headers['content-type']) && JSON.parse(text)),
          code: response.statusCode,
        });
      });
      sent.on('error', reject).end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
  return {
    url: server.url,
    logged,
    model,
    database,
    close,
    call,
    post: (...given) => call('POST', ...given),
  };
}

export const KEY = 'sixteen-letters-or-more';
export const END = Math.max(...data.parts[0].times);
export const idsOf = ({ articles }) => articles.map(({ id }) => id);
export const click = (id, reader, article, more) => ({ id, type: 'click', reader, article, ...more });
