// Puts a steady load on `newsloom serve`, on loopback. docs/benchmarks.md has the method.
import { listAt, Random } from '@newsloom/core';
import { readDataset } from '@newsloom/datasets';
import { Option, program } from 'commander';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Pool } from 'undici';
import { startService } from './process';

const CANDIDATES = 50;
const WARM_UP_SECONDS = 5;

const { from, data, seconds, rate, events, articles, route } = program
  .requiredOption('--from <model>', 'trained on --data')
  .requiredOption('--data <path>', 'whose histories and shown articles make the requests')
  .option('--seconds <count>', 'after a warm-up', Number, 60)
  .option('--rate <count>', 'queries a second', Number, 1000)
  .option('--events <count>', 'impressions with a click that are recorded a second, besides', Number, 0)
  .option('--articles <count>', 'articles that are added a second, besides', Number, 0)
  .addOption(
    new Option('--route <name>', 'that the queries go to').choices(['rank', 'recommend']).default('rank'),
  )
  .parse()
  .opts<
    Record<'from' | 'data' | 'route', string> & Record<'seconds' | 'rate' | 'events' | 'articles', number>
  >();

const { catalogue, parts, readerIds } = await readDataset(data);
const [log, random] = [parts[0], new Random(1)];
const idOf = (row: number): string => catalogue.articles.ids[row];
const queries = log.ids.map((_, at) => {
  const candidates = new Set<string>();
  while (candidates.size < CANDIDATES) candidates.add(idOf(random.pick(log.candidates.values)));
  return {
    reader: readerIds[log.readers[at]],
    history: Array.from(listAt(log.histories, at), idOf),
    candidates: [...candidates],
  };
});
const bodies = queries.map((query) => JSON.stringify(route === 'rank' ? query : { reader: query.reader }));

const folder = mkdtempSync(join(tmpdir(), 'newsloom-load-'));
const service = await startService(from, join(folder, 'load.db'));
const pool = new Pool(service.url, { connections: 128 });

async function post(path: string, body: string): Promise<boolean> {
  const reply = await pool.request({
    method: 'POST',
    path,
    body,
    headers: { 'content-type': 'application/json' },
  });
  await reply.body.dump();
  return reply.statusCode === 200;
}

let serial = 0;
function eventBody(): string {
  const { reader, candidates } = random.pick(queries);
  const shown = { id: `e${serial++}`, type: 'impression', reader, articles: candidates };
  return JSON.stringify({
    events: [shown, { id: `e${serial++}`, type: 'click', reader, article: candidates[0] }],
  });
}

function articleBody(): string {
  const title = catalogue.articles.titles[random.below(catalogue.articles.describedCount)];
  return JSON.stringify({ articles: [{ id: `a${serial++}`, title }] });
}

/** Requests leave on schedule whether or not earlier ones are back, and each is timed from when it was due. */
async function load(length: number): Promise<{ milliseconds: Float64Array; errors: number }> {
  const milliseconds = new Float64Array(rate * length);
  const began = performance.now();
  let [errors, open] = [0, 0];
  const send = async (path: string, body: string, number?: number): Promise<void> => {
    open++;
    if (!(await post(path, body).catch(() => false))) errors++;
    if (number !== undefined) milliseconds[number] = performance.now() - began - (1000 * number) / rate;
    open--;
  };
  for (let sent = 0, recorded = 0, added = 0; sent < milliseconds.length || open > 0; await setTimeout(1)) {
    const elapsed = Math.min(length, (performance.now() - began) / 1000);
    for (; sent < rate * elapsed; sent++) void send(`/${route}`, random.pick(bodies), sent);
    for (; recorded < events * elapsed; recorded++) void send('/events', eventBody());
    for (; added < articles * elapsed; added++) void send('/articles', articleBody());
  }
  return { milliseconds, errors };
}

await load(WARM_UP_SECONDS);
const memory = [await service.megabytes()];
const timer = setInterval(async () => memory.push(await service.megabytes()), 100 * seconds);
const { milliseconds, errors } = await load(seconds);
clearInterval(timer);
milliseconds.sort();
const percentile = (share: number): string =>
  milliseconds[Math.floor(share * (milliseconds.length - 1))].toFixed(1);
console.log(`${milliseconds.length} requests at ${rate} a second, with ${errors} errors.`);
console.log(
  `Milliseconds: median ${percentile(0.5)}, 99th percentile ${percentile(0.99)}, most ${percentile(1)}.`,
);
console.log(`Resident MB at each tenth of the time: ${memory.join(', ')}.`);
await pool.close();
await service.stop();
rmSync(folder, { recursive: true });
