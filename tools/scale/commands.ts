// Times every command from start to exit, on each data set that is named. docs/benchmarks.md has the method.
import { readCatalogue, writeArticles } from '@newsloom/datasets';
import { owners, writeAtomically } from '@newsloom/core';
import { program } from 'commander';
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';

const { only } = program
  .argument('<data...>', 'data sets with a graph')
  .option('--only <names>', 'separated by commas', (text) => text.split(','))
  .parse()
  .opts<{ only?: string[] }>();

/** The service is timed until it listens. */
function secondsOf(words: string[], cwd: string): Promise<number> {
  const began = performance.now();
  const child = spawn(process.execPath, [join(process.cwd(), 'apps/bench/dist/main.js'), ...words], {
    cwd,
    env: { ...process.env, NEWSLOOM_CACHE: join(cwd, 'cache') },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let said = '';
  child.stderr.on('data', (text) => (said += text).includes('Serving') && child.kill('SIGKILL'));
  return new Promise((done, fail) =>
    child.on('close', (status) =>
      status ? fail(new Error(said)) : done((performance.now() - began) / 1000),
    ),
  );
}

/** The data's articles and graph as Wikidata would give them, for `link` and `graph`. */
async function writeWikidata(data: string, folder: string): Promise<string> {
  const catalogue = await readCatalogue(data);
  const { articles, graph, entityIds, labels } = catalogue;
  const item = (entity: number): string => `<http://www.wikidata.org/entity/Q${entity + 1}>`;
  function* triples(): Generator<string> {
    for (const [entity, id] of entityIds.entries())
      yield `${item(entity)} <http://www.w3.org/2000/01/rdf-schema#label> ${JSON.stringify(labels?.get(id)?.[0] ?? id)}@en .\n`;
    for (const [edge, head] of graph ? owners(graph.offsets).entries() : [])
      yield `${item(head)} <http://www.wikidata.org/prop/direct/P${1 + Number(graph?.relations[edge])}> ${item(Number(graph?.tails[edge]))} .\n`;
  }
  await writeAtomically(join(folder, 'dump.nt'), [...triples()].join(''));
  await writeArticles(join(folder, 'linked.jsonl'), {
    articles,
    entityIds: entityIds.map((_, entity) => `Q${entity + 1}`),
  });
  const none = { offsets: new Int32Array(articles.ids.length + 1), values: new Int32Array() };
  await writeArticles(join(folder, 'plain.jsonl'), { articles: { ...articles, entities: none }, entityIds });
  return articles.ids[0];
}

const rows = new Map<string, string[]>();
for (const data of program.args.map((path) => resolve(path))) {
  const folder = mkdtempSync(join(tmpdir(), 'newsloom-commands-'));
  const article = await writeWikidata(data, folder);
  const commands = {
    list: ['list'],
    inspect: ['inspect', '--data', data],
    export: ['export', '--data', data, '--out', 'split'],
    link: ['link', '--data', 'plain.jsonl', '--graph', 'dump.nt', '--out', 'relinked.jsonl'],
    graph: ['graph', '--data', 'linked.jsonl', '--dump', 'dump.nt', '--out', 'graph'],
    topics: ['topics', '--data', data, '--out', 'topics'],
    'bench tf-idf': ['bench', '--data', data, '--models', 'tf-idf', '--out', 'bench'],
    score: ['score', 'bench/predictions/tf-idf-1.txt', '--data', data],
    train: ['train', '--data', data, '--out', 'model'],
    recommend: ['recommend', '--from', 'model', '--history', article, '--explain'],
    predict: ['predict', '--from', 'model', '--data', data, '--out', 'prediction.txt'],
    serve: ['serve', '--from', 'model', '--port', '0'],
  };
  for (const [name, words] of Object.entries(commands).filter(([name]) => only?.includes(name) ?? true))
    rows.set(name, [...(rows.get(name) ?? []), (await secondsOf(words, folder)).toFixed(1)]);
  rmSync(folder, { recursive: true });
}
console.log(
  `| Command | ${program.args.map((data) => basename(data)).join(' | ')} |\n|---|${'--:|'.repeat(program.args.length)}`,
);
for (const [name, seconds] of rows) console.log(`| ${name} | ${seconds.join(' | ')} |`);
