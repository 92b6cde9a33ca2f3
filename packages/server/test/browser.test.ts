import { Client } from '@newsloom/client';
import { build } from 'esbuild';
import { createHmac } from 'node:crypto';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lacksBrowser, newPage } from '../../../tools/browser';
import { click, ids, KEY, start } from './support';

const SITE = 'https://news.example';
const WITH_KEY = { authorization: `Bearer ${KEY}` };

/** As a publisher's server in any language would. */
function signed(claims, key = KEY, alg = 'HS256') {
  const parts = [{ alg }, { sub: 'ann', aud: 'newsloom', exp: Date.now() / 1000 + 60, ...claims }];
  const text = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  return `${text}.${alg === 'none' ? '' : createHmac('sha256', key).update(text).digest('base64url')}`;
}
const withToken = (token = signed(), origin = SITE) => ({ authorization: `Bearer ${token}`, origin });

test("a token allows its reader's recommendations and events, from listed origins, and nothing else", async () => {
  const { post, call, model } = await start({ name: 'trending', apiKey: KEY, origins: [`${SITE}/`] });
  const own = click('c', undefined, ids[1]);
  expect(await post('/events', { events: [own, { ...own, id: 'again' }] }, withToken())).toMatchObject({
    recorded: 1,
    repeated: 1,
  });
  expect(await post('/events', { events: [own] }, withToken(signed({ sub: 'bo' })))).toMatchObject({
    recorded: 1,
  });
  expect([
    model.historyOf('ann'),
    (await post('/recommend', { candidates: [ids[1]] }, withToken())).articles,
  ]).toEqual([[ids[1]], []]);

  const now = Date.now() / 1000;
  for (const token of [
    signed({}, `${KEY}x`),
    signed({}, KEY, 'none'),
    ...[{ exp: now - 1 }, { exp: now + 9000 }, { exp: undefined }, { aud: 'other' }, { sub: undefined }].map(
      (claims) => signed(claims),
    ),
  ])
    expect((await post('/recommend', {}, withToken(token))).code).toBe(401);
  for (const [method, path, body, headers = withToken()] of [
    ['POST', '/recommend', { reader: 'bo' }],
    ['POST', '/recommend', { at: '2099-01-01' }],
    ['POST', '/events', { events: [{ ...own, reader: 'bo' }] }],
    ['POST', '/events', { events: [{ ...own, time: 1e9 }] }],
    ['POST', '/tokens', { reader: 'ann' }],
    ['POST', '/articles', { articles: [{ id: 'a', title: 'A' }] }],
    ['GET', '/export/events.jsonl'],
    ['DELETE', '/readers/bo'],
    ['POST', '/recommend', {}, withToken(signed(), 'https://other.example')],
    ['POST', '/recommend', {}, { ...WITH_KEY, origin: SITE }],
  ])
    expect((await call(method, path, body, headers)).code, `${path} ${JSON.stringify(body)}`).toBe(403);
  for (const body of [
    { events: [click('c', undefined, 'invented')] },
    { events: new Array(21).fill(own) },
    { events: [null] },
    'null',
  ])
    expect((await post('/events', body, withToken())).code).toBe(400);

  const eager = withToken((await post('/tokens', { reader: 'cy' }, WITH_KEY)).token);
  const codes = await Array.fromAsync(
    { length: 121 },
    async () => (await post('/recommend', {}, eager)).code,
  );
  expect([codes.indexOf(429), (await post('/recommend', {}, withToken())).code]).toEqual([120, 200]);
  await expect(start({ name: 'trending', origins: [SITE] })).rejects.toThrow('origins need one');
});

test('the client renews its token, tries again after a failure, and pages', async () => {
  const { url } = await start({ name: 'trending', apiKey: KEY, origins: [SITE] });
  const tokens = [signed({ exp: 1 }), signed()];
  let calls = 0;
  const fromSite = (to, request) =>
    calls++ === 1
      ? Promise.reject(new TypeError('Failed to fetch'))
      : fetch(to, { ...request, headers: { ...request.headers, origin: SITE } });
  const client = new Client({ url, token: () => tokens.shift(), fetch: fromSite });
  const first = await client.recommend({ top: 3 });
  const second = await client.more(first);
  expect([calls, new Set([...first.articles, ...second.articles].map(({ id }) => id)).size]).toEqual([4, 6]);
  await expect(client.recommend({ top: 0 })).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining('top'),
  });
});

test.skipIf(lacksBrowser)(
  "on a publisher's page, the client reports an impression once it is seen, and a click that leaves the page",
  async () => {
    const entryPoints = [join(import.meta.dirname, '../../client/src/index.ts')];
    const { outputFiles } = await build({ entryPoints, bundle: true, globalName: 'newsloom', write: false });
    const site = createServer((_, response) =>
      response.setHeader('content-type', 'text/html').end('<p style="height: 3000px"></p><nav></nav>'),
    );
    await new Promise((resolve) => site.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void site.close());
    const origin = `http://127.0.0.1:${site.address().port}`;
    const { url, call } = await start({ name: 'trending', apiKey: KEY, origins: [origin] });
    const { page, problems } = await newPage(800);
    await page.goto(origin);
    await page.addScriptTag({ content: outputFiles[0].text });
    await page.evaluate(`(async () => {
    const client = new newsloom.Client(${JSON.stringify({ url, token: signed() })});
    const [list, answer] = [document.querySelector('nav'), await client.recommend({ top: 3 })];
    list.innerHTML = answer.articles.map(({ id }) => '<a href="/' + id + '" data-article="' + id + '"><b>Read</b></a>').join(' ');
    client.track(list, answer);
  })()`);
    const counts = async () => (await call('GET', '/experiment', undefined, WITH_KEY)).arms[0];
    expect(await counts()).toMatchObject({ shown: 0 });
    await page.locator('nav').scrollIntoViewIfNeeded();
    await expect.poll(counts, { timeout: 10_000 }).toMatchObject({ shown: 3, clicks: 0 });
    await page.locator('b').first().click();
    await expect.poll(counts, { timeout: 10_000 }).toMatchObject({ readers: 1, shown: 3, clicks: 1 });
    expect(problems).toEqual([]);
  },
);
