import { expect, test } from 'vitest';
import { fileWith } from '../../../tools/test-support';
import { readCatalogue, readTitles } from '../src';

const HTML =
  '<h2>At sea</h2><p>The <a href="https://news.example">ferry</a> is late &amp; full.</p><figure>A photo</figure><script>track()</script>';
const TEXT = 'At sea\nThe ferry is late & full.';
const lines = (text) => text.replace(/\n+/g, '\n');

test.each([
  ['articles.csv', `ID;Headline;Full Text\n1;Ferry;"${HTML.replaceAll('"', '""')}"\n`],
  ['articles.jsonl', JSON.stringify({ id: 1, title: 'Ferry', text: TEXT })],
  [
    'feed.xml',
    `<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><title>News</title><item><guid>1</guid><title>Ferry</title><content:encoded><![CDATA[${HTML}]]></content:encoded></item></channel></rss>`,
  ],
  [
    'feed.atom',
    `<feed xmlns="http://www.w3.org/2005/Atom"><id>n</id><title>News</title><entry><id>1</id><title>Ferry</title><content type="html"><![CDATA[${HTML}]]></content></entry></feed>`,
  ],
])('a body is read as plain text from %s', async (name, content) => {
  const path = fileWith(name, content);
  expect([
    (await readCatalogue(path)).articles.bodies.map(lines),
    (await readTitles(path)).bodies.map(lines),
  ]).toEqual([[TEXT], [TEXT]]);
});

test('a column of text that is the title is no body, and a long body is cut', async () => {
  const read = async (row) =>
    (await readCatalogue(fileWith('a.jsonl', JSON.stringify({ id: 1, ...row })))).articles.bodies;
  expect([await read({ text: 'Ferry' }), await read({ title: 'Ferry', content: { rendered: 'x' } })]).toEqual(
    [undefined, undefined],
  );
  expect(await read({ title: 'Ferry', body: 'x'.repeat(9000) })).toEqual(['x'.repeat(5000)]);
});

test('other columns become fields, and an address that could run code is dropped', async () => {
  const { articles } = await readCatalogue(
    fileWith('a.csv', 'id,title,Link,image,tags,Paywall\n1,Ferry,javascript:alert(1),/a.jpg,sea|rail,TRUE\n'),
  );
  expect(JSON.parse(articles.details[0])).toEqual({
    image: '/a.jpg',
    tags: ['sea', 'rail'],
    fields: { Paywall: true },
  });
});
