import { InputError, readWholeText } from '@newsloom/core';
import type { parseFeed } from 'feedsmith';
import { addRecords } from './records';
import type { TableReader } from './table';

/** Each item as a row of an articles file. */
function recordsOf({ format, feed }: ReturnType<typeof parseFeed>): object[] | undefined {
  switch (format) {
    case 'rss':
      return feed.items?.map(
        ({ guid, link, title, description, content, categories, pubDate, dc, enclosures, media }) => ({
          ...{
            id: guid?.value ?? link,
            title,
            abstract: description,
            body: content?.encoded,
            url: link,
            image:
              media?.thumbnails?.[0]?.url ?? enclosures?.find(({ type }) => type?.startsWith('image'))?.url,
          },
          ...{ category: categories?.[0]?.name ?? dc?.subjects?.[0], published: pubDate ?? dc?.dates?.[0] },
        }),
      );
    case 'atom':
      return feed.entries?.map(({ id, title, summary, content, categories, published, updated, links }) => ({
        ...{
          id,
          title: title?.value,
          abstract: summary?.value,
          body: content?.value,
          url: links?.find(({ rel = 'alternate' }) => rel === 'alternate')?.href,
        },
        ...{ category: categories?.[0]?.term, published: published ?? updated },
      }));
    case 'rdf':
      return feed.items?.map(({ rdf, link, title, description, content, dc }) => ({
        ...{ id: rdf?.about ?? link, title, abstract: description, body: content?.encoded, url: link },
        ...{ category: dc?.subjects?.[0], published: dc?.dates?.[0] },
      }));
    case 'json':
      return feed.items?.map(
        ({ id, title, summary, content_text, content_html, tags, date_published, url, image }) => ({
          ...{ id, title, abstract: summary, body: content_text ?? content_html, url, image },
          ...{ category: tags?.[0], published: date_published },
        }),
      );
  }
}

/** RSS, Atom or JSON Feed. */
export const readFeed: TableReader = async (table) => {
  const [text, { parseFeed }] = [await readWholeText(table.path), await import('feedsmith')];
  let records: object[] | undefined;
  try {
    records = recordsOf(parseFeed(text));
  } catch (error) {
    throw new InputError(
      `${table.path}: could not be read as RSS, Atom or JSON Feed. (${(error as Error).message})`,
    );
  }
  await addRecords(table, records ?? [], (index) => `${table.path}: item ${index + 1}`);
};
