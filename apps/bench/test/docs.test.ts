import { generateNewsroom, writeMind } from '@newsloom/datasets';
import { listChoices, TrainedModel } from '@newsloom/recommender';
import { serve } from '@newsloom/server';
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parseArgsStringToArgv } from 'string-argv';
import { expect, test } from 'vitest';
import { folderWith } from '../../../tools/test-support';
import { createProgram } from '../src/program';
import { ROOT, start } from './command';

const inFolders = (group) => readdirSync(join(ROOT, group)).map((name) => `${group}/${name}/README.md`);
const PAGES = [
  'README.md',
  'apps/bench/README.md',
  ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');
const blocksOf = (page, language) =>
  Array.from(textOf(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs')), ([, text]) => text);
const queue = process.env.NEWSLOOM_TEST_REDIS;

/** A folder with small stand-ins for the files that the examples name. The scripts of parts.md are run by own-parts.test.ts. */
async function workplace() {
  const [entity, relation] = ['http://www.wikidata.org/entity/Q', 'http://www.wikidata.org/prop/direct/P31'];
  const folder = folderWith({
    'latest-truthy.nt.gz': gzipSync(`<${entity}1> <${relation}> <${entity}2> .\n`),
    'own/articles.csv': 'id,title\n1,Fähre kommt\n2,Zug fällt aus\n',
    'own/events.csv': `Leser,article,time,Art\n${Array.from({ length: 20 }, (_, at) => `u1,${1 + (at % 2)},01/02/2026 08:0${at >> 1}:00,${at % 2 ? 'gelesen' : 'gezeigt'}`).join('\n')}`,
    'recency.mjs': blocksOf('docs/parts.md', 'js')[0],
    'config.json': blocksOf('docs/parts.md', 'json')[0],
  });
  const dataset = generateNewsroom({ articles: 200, readers: 30, impressions: 100, candidates: 6, towns: 1 });
  const { articles, entityIds } = dataset.catalogue;
  for (const name of ['clicks', 'mind-sample']) await writeMind(join(folder, name), dataset);
  await writeMind(join(folder, 'MINDsmall'), {
    ...dataset,
    catalogue: { articles, entityIds: entityIds.map((_, at) => `Q${at + 1}`) },
  });
  return folder;
}

async function succeeds(words, folder) {
  const { status, stderr } = await start(words, folder).ended;
  expect(status, `${words.join(' ')}\n${stderr}`).toBe(0);
}

test.each(PAGES.filter((page) => blocksOf(page, 'sh').length + blocksOf(page, 'json').length > 0))(
  'the examples of %s run',
  async (page) => {
    const folder = await workplace();
    let url;
    for (const line of blocksOf(page, 'sh').join('').trim().split('\n').filter(Boolean)) {
      const command = line
        .replace(/ +#.*/, '')
        .replace(/^(npm start( --)?|npx newsloom)/, 'newsloom')
        .replace('redis://queue-host:6379', `${queue}/1`);
      const [program, ...words] = parseArgsStringToArgv(command);
      // Installing, testing and benchmarks have checks of their own.
      if (program === 'npm' || (words.includes('--queue') && !queue)) continue;
      if (program === 'python') {
        const truth = readFileSync(join(folder, 'split', 'truth.txt'), 'utf8');
        writeFileSync(join(folder, 'prediction.txt'), truth.replace(/\[.*\]/g, '[1,2,3,4,5,6]'));
      } else if (program === 'curl') {
        const headers = { 'content-type': 'application/json' };
        const method = words[0] === '-X' ? words.splice(0, 2)[1] : 'POST';
        const response = await fetch(words[0].replace('http://127.0.0.1:8080', url), {
          method,
          headers,
          body: words[2],
        });
        expect(response.status, await response.text()).toBe(200);
      } else if (words[0] === 'serve')
        [, url] = await start([...words, '--port', '0'], folder).says(/at (http:\S+),/);
      else if (words[0] === 'worker') await start(words, folder).says(/Waiting/);
      else {
        expect(program).toBe('newsloom');
        // One quick model and a small log stand for all, where the example leaves the choice open.
        const choices = (words[0] ?? 'bench') === 'bench' ? { '--models': 'nrteh', '--data': 'clicks' } : {};
        await succeeds(
          [
            ...words,
            ...Object.entries(choices)
              .filter(([option]) => !words.includes(option))
              .flat(),
          ],
          folder,
        );
      }
    }
    for (const json of blocksOf(page, 'json')) {
      writeFileSync(join(folder, 'example.json'), json);
      await succeeds(
        [
          ...(JSON.parse(json).data ? ['inspect', '--data', 'own'] : ['bench', '--data', 'clicks']),
          '--config',
          'example.json',
        ],
        folder,
      );
    }
  },
);

test('every link within the repository leads somewhere', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const broken = [...PAGES, ...inFolders('packages')].flatMap((page) =>
    Array.from(textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g))
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        if (!existsSync(join(ROOT, target))) return true;
        return (
          anchor &&
          !Array.from(textOf(target).matchAll(/^#+ (.+)/gm), ([, heading]) => anchorOf(heading)).includes(
            anchor,
          )
        );
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('every option of every command has a row in command.md', () => {
  const sections = textOf('docs/command.md').split(/^## /m);
  const missing = createProgram().commands.flatMap((command) => {
    const section = sections.find((text) => text.startsWith(`\`newsloom ${command.name()}\``)) ?? '';
    return command.options
      .filter(({ long }) => !new RegExp(`^\\| \`${long}[ \`]`, 'm').test(section))
      .map(({ long }) => `${command.name()} ${long}`);
  });
  expect(missing).toEqual([]);
});

test('every option of a model, and every route and field of the service, has a row in a table', async () => {
  const firstCells = [...PAGES, ...inFolders('packages')]
    .flatMap((page) => textOf(page).match(/^\|[^|]*\|[^|]*/gm) ?? [])
    .join();
  const { models, parts, settings } = listChoices();
  const kinds = [models, ...Object.values(parts)].flatMap(Object.values);
  const options = [settings, ...kinds.map((kind) => kind.options ?? {})].flatMap(Object.keys);

  const server = await serve(await TrainedModel.train('popular', generateNewsroom()), {
    database: ':memory:',
    port: 0,
  });
  const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
  await server.close();
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const fields = [];
  JSON.stringify(
    Object.values(paths).map(({ post }) => post?.requestBody),
    (key, value) => (key === 'properties' && fields.push(...Object.keys(value)), value),
  );
  expect(
    [...options, ...routes, ...fields].filter(
      (name) => !new RegExp(`[\`.]${RegExp.escape(name)}\``).test(firstCells),
    ),
  ).toEqual([]);
});

test('the tutorial on one package finds a headline about the cup', () => {
  const input = blocksOf('docs/tutorial-package.md', 'js')
    .join('')
    .replace('@newsloom/doc2vec', pathToFileURL(join(ROOT, 'packages/doc2vec/dist/index.js')));
  expect(
    execFileSync(process.execPath, ['--input-type=module'], { input, cwd: folderWith(), encoding: 'utf8' }),
  ).toMatch(/cup/);
});
