import { labelsAt, listAt } from '@newsloom/core';
import { generateNewsroom } from '@newsloom/datasets';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { fileWith, folderWith } from '../../../tools/test-support';
import { newsloom, QUICK, smallData } from './command';

const { catalogue, parts, readerIds } = generateNewsroom({
  articles: 300,
  readers: 30,
  impressions: 200,
  candidates: 5,
  towns: 2,
});
const { articles, graph, entityIds } = catalogue;
const [log] = parts;
const rows = {
  articles: articles.ids.map((id, row) => ({ id, title: articles.titles[row] })),
  events: log.ids.flatMap((impression, row) =>
    Array.from(listAt(log.candidates, row), (article, at) => ({
      impression,
      reader: readerIds[log.readers[row]],
      article: articles.ids[article],
      time: log.times[row],
      clicked: labelsAt(log, row)[at],
    })),
  ),
};
const wikidata = (kind, id) => `<http://www.wikidata.org/${kind}${id + 1}>`;
const dump = entityIds
  .flatMap((name, head) => [
    `${wikidata('entity/Q', head)} <http://www.w3.org/2000/01/rdf-schema#label> "${name}"@en .`,
    ...Array.from(
      graph.tails.subarray(graph.offsets[head], graph.offsets[head + 1]),
      (tail, at) =>
        `${wikidata('entity/Q', head)} ${wikidata('prop/direct/P', graph.relations[graph.offsets[head] + at])} ${wikidata('entity/Q', tail)} .`,
    ),
  ])
  .join('\n');
const lines = (records) => records.map((record) => JSON.stringify(record)).join('\n');

function bench(data, settings = {}) {
  const config = fileWith('quick.json', JSON.stringify({ ...QUICK, ...settings }));
  const { stdout, stderr } = newsloom(
    'bench',
    '--data',
    data,
    '--config',
    config,
    '--models',
    'nrteh,ripplenet',
    '--json',
  );
  return stdout ? JSON.parse(stdout) : expect.unreachable(stderr);
}

test('plain files and a labelled graph reach a comparison in one command, with the same scores in any format', () => {
  const csv = bench(
    folderWith({
      'articles.csv': Papa.unparse(rows.articles),
      'events.csv': Papa.unparse(rows.events),
      'graph.nt': dump,
    }),
  );
  const renamed = rows.events.map(({ reader, ...rest }) => ({ ...rest, leser: reader }));
  const json = bench(
    folderWith({ 'articles.jsonl': lines(rows.articles), 'events.jsonl': lines(renamed), 'graph.ttl': dump }),
    { data: { events: { reader: 'leser' } } },
  );
  expect(csv.data.notes).toEqual([
    'The articles have no entities, so 300 were found in their titles by the labels.',
  ]);
  expect(json.runs.map(({ test }) => test)).toEqual(csv.runs.map(({ test }) => test));
});

test('link, graph and inspect follow each other', () => {
  const [folder, source] = [folderWith(), fileWith('dump.nt', dump)];
  const plain = fileWith('export.csv', Papa.unparse(rows.articles));
  expect(newsloom('link', '--data', plain, '--out', join(folder, 'articles.jsonl')).stderr).toContain(
    'no names to link',
  );
  expect(
    newsloom('link', '--data', plain, '--graph', source, '--out', join(folder, 'articles.jsonl')).status,
  ).toBe(0);
  const linked = readFileSync(join(folder, 'articles.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).entities[0].label);
  expect(linked).toEqual(Array.from(articles.entities.values, (entity) => entityIds[entity]));
  expect(newsloom('link', '--data', plain, '--graph', source, '--out', plain).stderr).toContain(
    'the file exists',
  );

  const { triples } = JSON.parse(
    newsloom('graph', '--data', folder, '--dump', source, '--out', folder, '--json').stdout,
  );
  writeFileSync(
    join(folder, 'events.csv'),
    Papa.unparse(
      rows.events
        .filter(({ clicked }) => clicked)
        .map(({ reader, article, time }) => ({ reader, article, time })),
    ),
  );
  expect(JSON.parse(newsloom('inspect', '--data', folder, '--json').stdout)).toMatchObject({
    triples,
    exposures: null,
    coverage: { titles: 1, labels: 1 },
  });
  expect(newsloom('inspect', '--data', folder).stdout).toMatch(/Articles +│ 300.*preceding 48 hours/s);
});

test('bench, its report and train all show what inspect finds suspicious', async () => {
  const data = await smallData('data', ({ parts: [{ histories, candidates, labels }] }) => {
    histories.values[0] = candidates.values[labels.indexOf(1)];
  });
  const warning = 'Suspicious: Clicks on an article that is already in their own history';
  const bench = newsloom('bench', '--data', data, '--models', 'popular', '--out', 'out');
  expect(bench.stdout).toContain(warning);
  expect(readFileSync(join(bench.cwd, 'out/report.html'), 'utf8')).toContain(warning);
  expect(newsloom('train', '--data', data, '--model', 'popular', '--out', 'model').stderr).toContain(warning);
});
