import { expect, test } from 'vitest';
import { lacksBrowser, newPage } from '../../../tools/browser';
import { data, END, ids, idsOf, KEY, start } from './support';

test.skipIf(lacksBrowser).each([360, 1280])(
  'the page works as a small news site, %i pixels wide',
  async (width) => {
    const { url, post, close, database } = await start({ apiKey: KEY });
    const [withKey, title] = [{ 'x-api-key': KEY }, '<img src=x onerror=alert(1)> quokka'];
    await post('/articles', { articles: [{ id: 'new', title }] }, withKey);
    const { page, requests, problems } = await newPage(width);
    const stories = page.locator('#stories button');
    const heading = (name) => page.getByRole('heading', { name }).waitFor();
    const read = () => page.locator('#read span').allTextContents();

    await page.goto(url);
    for (const [key, message] of [
      ['wrong', 'needs its API key'],
      [KEY, 'not the API key'],
    ]) {
      await page.getByText(message).waitFor();
      await page.getByLabel('API key').fill(key);
      await page.keyboard.press('Enter');
    }
    await heading('Trending');
    const trending = await stories.allTextContents();
    const expected = idsOf(await post('/trending', { at: END + 60_000, top: 11 }, withKey));
    expect(trending).toEqual(expected.map((id) => data.catalogue.articles.titles[ids.indexOf(id)]));

    await stories.first().dblclick({ delay: 150 });
    await page.getByText(`Because you read “${trending[0]}”`).first().waitFor();
    expect(await read()).toEqual([trending[0]]);
    await stories.nth(2).press('Enter');
    await expect.poll(read).toHaveLength(2);
    expect(await stories.nth(2).evaluate((own) => own === own.ownerDocument.activeElement)).toBe(true);
    await page.getByRole('button', { name: `Undo: ${trending[0]}` }).click();
    await expect.poll(read).toHaveLength(1);
    await page.getByRole('button', { name: 'Start over' }).click();
    await heading('Trending');
    expect([await read(), await stories.allTextContents()]).toEqual([[], trending]);

    await page.getByRole('button', { name: 'More stories' }).click();
    await expect.poll(async () => new Set(await stories.allTextContents()).size).toBe(22);
    const section = await page.locator('nav button').nth(2).textContent();
    await page.locator('nav button').nth(2).click();
    await heading(`Trending in ${section}`);
    expect(new Set(await page.locator('#stories .section').allTextContents())).toEqual(new Set([section]));
    await page.getByRole('searchbox').fill('QUOKKA');
    await page.keyboard.press('Enter');
    await expect.poll(() => stories.allTextContents()).toEqual([title]);
    expect([
      await page.locator('img').count(),
      await page.evaluate('document.documentElement.scrollWidth'),
    ]).toEqual([0, width]);
    expect([
      requests.filter((own) => !own.startsWith(url)),
      problems.filter((own) => !own.includes('401')),
    ]).toEqual([[], []]);

    await close();
    await page.getByRole('button', { name: 'Front page' }).click();
    await page.getByText('The service does not answer').waitFor();
    await start({ apiKey: KEY, database, port: Number(new URL(url).port) });
    await page.getByRole('button', { name: 'Try again' }).click();
    await heading('Trending');
  },
);
