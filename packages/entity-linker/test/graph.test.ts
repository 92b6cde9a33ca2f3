// The SPARQL source is tested against a real engine, Oxigraph, on loopback.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Store } from 'oxigraph';
import { expect, onTestFinished, test } from 'vitest';
import { abortingAt, fileWith, folderWith } from '../../../tools/test-support';
import { buildGraph, dumpSource, sparqlSource } from '../src';

const DUMP = `
<wd:Q1> <wdt:P31> <wd:Q5> .
<wd:Q1> <wdt:P31> <wd:Q5> .
<wd:Q1> <wdt:P569> "1900"^^<http://www.w3.org/2001/XMLSchema#gYear> .
<wd:Q1> <http://www.wikidata.org/prop/P31> <wd:statement/Q1-abc> .
<wd:Q1> <skos:altLabel> "A\\tB"@en .
<wd:Q1> <rdfs:label> "Ada"@mul .
<wd:Q1> <rdfs:label> "Z\\u00FCrich \\"One\\""@en .
<wd:Q1> <rdfs:label> "Eins"@de .
<wd:Q10> <wdt:P31> <wd:Q99> .
<wd:Q7> <wdt:P279> <wd:Q8> .
<wd:Q7> <rdfs:label> "Seven"@en .
<wd:Q5> <wdt:P279> <wd:Q7> .
<wd:Q5> <wdt:P1> <wd:Q1> .
<wd:Q2> <wdt:P31> <wd:Q5> .
<wd:Q50> <http://www.w3.org/2002/07/owl#sameAs> <wd:Q1> .
<wd:Q51> <http://www.w3.org/2002/07/owl#sameAs> <wd:Q2> .
<wd:P31> <rdfs:label> "instance of"@en .
`
  .replaceAll('wd:', 'http://www.wikidata.org/entity/')
  .replaceAll('wdt:', 'http://www.wikidata.org/prop/direct/')
  .replaceAll('rdfs:', 'http://www.w3.org/2000/01/rdf-schema#')
  .replaceAll('skos:', 'http://www.w3.org/2004/02/skos/core#');
const SEEDS = ['Q2', 'Q1', 'Q404', 'Q1 } DROP ALL #'];
const EXPECTED = [
  'Q1\tP31\tQ5\nQ2\tP31\tQ5\nQ5\tP1\tQ1\nQ5\tP279\tQ7\n',
  'P31\tinstance of\nQ1\tZürich "One"\nQ1\tAda\nQ1\tA B\nQ7\tSeven\n',
];
const filesIn = (folder) => [
  gunzipSync(readFileSync(join(folder, 'graph.tsv.gz'))).toString(),
  readFileSync(join(folder, 'labels.tsv'), 'utf8'),
];

/** `interfere` may answer a request itself, by returning true. */
async function serve(interfere = () => false) {
  const [store, requests] = [new Store(), []];
  store.load(DUMP, { format: 'application/n-triples' });
  const server = createServer(async (request, response) => {
    const query = new URLSearchParams(await text(request)).get('query');
    requests.push({
      query,
      agent: request.headers['user-agent'],
      time: performance.now(),
      ids: query.match(/wd:[QP]\d+/g).length,
    });
    const answer = store.query(query, { results_format: 'json' });
    if (!interfere(response, requests.at(-1), requests.length, answer)) response.end(answer);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/sparql`, requests };
}

test('a dump gives the triples within the hops, and the names', async () => {
  const folder = folderWith();
  const report = await buildGraph(SEEDS, dumpSource(fileWith('dump.nt.gz', gzipSync(DUMP))), folder);
  expect([filesIn(folder), readdirSync(folder).length]).toEqual([EXPECTED, 2]);
  expect(report).toEqual({ foreign: 1, unknown: 1, triples: 4, entities: 5, labelled: 2 });
  await expect(buildGraph(SEEDS, dumpSource('absent.nt'), folder)).rejects.toThrow('the file exists');
});

test.each([
  ['dump.nt.gz', gzipSync(DUMP).subarray(0, -9), 'cut short'],
  ['dump.nt', DUMP.slice(0, 60), 'dump.nt:2: expected an N-Triples statement'],
  ['dump.nt', '<a:a> <a:b> <a:c> .\n', 'expected N-Triples whose lines start'],
])('a bad %s writes nothing %#', async (name, content, message) => {
  const folder = folderWith();
  await expect(buildGraph(SEEDS, dumpSource(fileWith(name, content)), folder)).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual([]);
});

test('an endpoint gives the same files, in batches, with a User-Agent', async () => {
  const [{ url, requests }, folder] = [await serve(), folderWith()];
  await buildGraph(SEEDS, sparqlSource(url, { batchSize: 2, contact: 'desk@example.org' }), folder);
  expect(filesIn(folder)).toEqual(EXPECTED);
  expect(
    requests.every(
      ({ ids, agent, query }) =>
        ids <= 2 && /^newsloom\/[\d.]+ \(desk@example.org\)$/.test(agent) && !query.includes('DROP'),
    ),
  ).toBe(true);
});

test('it waits as long as Retry-After says', async () => {
  const { url, requests } = await serve(
    (response, _, count) => count === 1 && response.writeHead(429, { 'Retry-After': '1' }).end(),
  );
  await buildGraph(SEEDS, sparqlSource(url, { pauseSeconds: 0 }), folderWith());
  expect([requests[1].query, requests[1].time - requests[0].time > 990]).toEqual([requests[0].query, true]);
});

test.each([
  ['times out', () => true],
  ['fails', (response) => response.writeHead(500).end('TimeoutException')],
  ['is cut short', (response, answer) => response.end(answer.slice(0, -3))],
])('a batch that %s is halved', async (_, spoil) => {
  const [{ url }, folder] = [
    await serve((response, { ids }, _, answer) => ids > 2 && spoil(response, answer)),
    folderWith(),
  ];
  await buildGraph(SEEDS, sparqlSource(url, { timeoutSeconds: 0.5, pauseSeconds: 0 }), folder);
  expect(filesIn(folder)).toEqual(EXPECTED);
});

test('after an outage or an abort, it resumes and asks nothing twice', async () => {
  let isDown = true;
  const [{ url, requests }, folder] = [
    await serve((response, _, count) => isDown && count > 2 && response.writeHead(503).end()),
    folderWith(),
  ];
  const build = (controls) =>
    buildGraph(SEEDS, sparqlSource(url, { batchSize: 1, pauseSeconds: 0 }), folder, controls);
  await expect(build()).rejects.toThrow('status 503. Run the same command later');
  expect([requests.splice(2).length, existsSync(join(folder, 'graph.tsv.gz'))]).toEqual([6, false]);
  isDown = false;
  await expect(build(abortingAt(/Labels/))).rejects.toThrow(/abort/);
  await build();
  expect([filesIn(folder), new Set(requests.map(({ query }) => query)).size]).toEqual([
    EXPECTED,
    requests.length,
  ]);
});

test('a refusal or a redirect ends it at once, and odd options never reach a request', async () => {
  for (const status of [403, 302]) {
    const { url, requests } = await serve((response) =>
      response.writeHead(status, { Location: '/elsewhere' }).end(),
    );
    await expect(buildGraph(SEEDS, sparqlSource(url), folderWith())).rejects.toThrow(`status ${status}`);
    await expect(buildGraph(SEEDS, sparqlSource(url), folderWith(), { language: 'en") }' })).rejects.toThrow(
      'a language code',
    );
    expect(() => sparqlSource(url, { contact: 'a\r\nX: y' })).toThrow('plain ASCII');
    expect(requests).toHaveLength(1);
  }
});

test('an entity that Wikidata has redirected keeps its id, and gets the triples and names of its target', async () => {
  const seeds = ['Q50', 'Q2', 'Q51'];
  const { url } = await serve();
  for (const source of [dumpSource(fileWith('dump.nt', DUMP)), sparqlSource(url)]) {
    const folder = folderWith();
    const { unknown } = await buildGraph(seeds, source, folder);
    const [triples, labels] = filesIn(folder);
    expect([unknown, triples, labels.match(/^Q5\d.*/gm).slice(0, 1), /^Q1\t/m.test(labels)]).toEqual([
      0,
      'Q2\tP31\tQ5\nQ5\tP1\tQ50\nQ5\tP279\tQ7\nQ50\tP31\tQ5\nQ51\tP31\tQ5\n',
      ['Q50\tZürich "One"'],
      false,
    ]);
  }
});
