// A small invented site, and ways to save it.
import Papa from 'papaparse';
import writeWorkbook from 'write-excel-file/node';

const HOUR = 3_600_000;
const TITLES = [
  'Tram line opens',
  'Crème brûlée for €3',
  'Mayor’s plan – in full',
  'Q&A with the choir',
  'Lake freezes over',
  'Zoo names its cub',
];

export const ARTICLES = TITLES.map((title, at) => ({
  id: `n${at + 1}`,
  title,
  category: at % 2 ? 'food' : 'town',
  published: new Date(Date.UTC(2025, 3, 12, 6 + at, 30)),
}));
/** Ten impressions of three articles, on five days. */
export const EVENTS = Array.from({ length: 30 }, (_, row) => {
  const visit = Math.floor(row / 3);
  return {
    reader: `r${visit % 4}`,
    article: `n${1 + ((visit + 2 * row) % 6)}`,
    time: new Date(Date.UTC(2025, 3, 13, 7, 5, 9) + 12 * visit * HOUR),
    impression: `v${visit}`,
    clicked: Number(row % 3 === visit % 3),
  };
});
export const TRIPLES = [
  ['tram', 'stops_at', 'zoo'],
  ['zoo', 'lies_by', 'lake'],
  ['choir', 'sings_at', 'zoo'],
];

export const csv = Papa.unparse;
export const lines = (rows, separator) => rows.map((row) => row.join(separator)).join('\n');
export const workbook = (rows) =>
  writeWorkbook([Object.keys(rows[0]), ...rows.map(Object.values)], {
    dateFormat: 'yyyy-mm-dd hh:mm:ss',
  }).toBuffer();

export const CLEAN = {
  'articles.csv': csv(ARTICLES),
  'events.csv': csv(EVENTS),
  'graph.tsv': lines(TRIPLES, '\t'),
};

export const RSS = `<?xml version="1.0"?><rss version="2.0"><channel><title>Town</title>${ARTICLES.map(
  ({ id, title, category, published }) =>
    `<item><guid>${id}</guid><title><![CDATA[${title}]]></title><category>${category}</category><pubDate>${published.toUTCString()}</pubDate></item>`,
).join('')}</channel></rss>`;
export const RDF_XML = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:t="urn:t:">${TRIPLES.map(
  ([head, relation, tail]) =>
    `<rdf:Description rdf:about="urn:t:${head}"><t:${relation} rdf:resource="urn:t:${tail}"/></rdf:Description>`,
).join('\n')}</rdf:RDF>`;
