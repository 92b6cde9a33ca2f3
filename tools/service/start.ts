// How long a service takes to start on a long log, and how much memory it needs. docs/benchmarks.md has the method.
import { Random } from '@newsloom/core';
import { openStore, type Change } from '@newsloom/storage';
import { program } from 'commander';
import { cpSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startService } from './process';

const DAY = 86_400_000;
const ARTICLES_A_DAY = 100;
/** One fewer than makes a snapshot due, so the most that a start has to read. */
const SINCE_SNAPSHOT = 49_999;

const { from, events, days, readers } = program
  .requiredOption('--from <model>', 'which is left as it is')
  .option(
    '--events <count>',
    'of which a quarter are clicks, and the rest impressions of ten articles',
    Number,
    10_000_000,
  )
  .option('--days <count>', 'over which they come', Number, 100)
  .option('--readers <count>', 'of whom some come often and most seldom', Number, 1_000_000)
  .parse()
  .opts<{ from: string } & Record<'events' | 'days' | 'readers', number>>();

const [folder, random, began] = [
  mkdtempSync(join(tmpdir(), 'newsloom-start-')),
  new Random(1),
  Date.now() - days * DAY,
];
const [model, database] = [join(folder, 'news.model'), join(folder, 'news.db')];
cpSync(from, model);
let [written, articles] = [0, 0];

function nextChange(): Change {
  const time = Math.floor(began + (days * DAY * written) / events);
  if (articles <= (ARTICLES_A_DAY * (time - began)) / DAY) {
    const article = { id: `a${articles}`, title: `Story number ${articles++}`, published: new Date(time) };
    return { type: 'article', article };
  }
  const recent = (): string => `a${Math.max(0, articles - 1 - random.below(2 * ARTICLES_A_DAY))}`;
  const event = {
    id: `e${written++}`,
    reader: `reader${Math.floor(readers * random.next() ** 3)}`,
    time,
    trainedUntil: 0,
  };
  return written % 4
    ? { ...event, type: 'impression', articles: Array.from({ length: 10 }, recent) }
    : { ...event, type: 'click', article: recent() };
}

async function append(count: number): Promise<void> {
  const store = await openStore(database);
  for (let left = count; left > 0; left -= 200_000)
    await store.append(Array.from({ length: Math.min(left, 200_000) }, nextChange));
  await store.close();
}

async function measure(name: string): Promise<void> {
  const service = await startService(model, database);
  // It is answered after any snapshot that is due.
  await fetch(`${service.url}/recommend`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{"reader": "reader1"}',
  });
  const peak = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${service.pid}/status`, 'utf8'))?.[1]) / 1024;
  console.log(
    `${name}: ready in ${service.seconds.toFixed(1)} s, with ${await service.megabytes()} MB, and ${peak.toFixed(0)} MB at most.`,
  );
  await service.stop();
}

await append(events + ARTICLES_A_DAY * days - SINCE_SNAPSHOT);
await measure('Without a snapshot');
await measure('With a snapshot');
await append(SINCE_SNAPSHOT);
await measure(`With a snapshot and ${SINCE_SNAPSHOT} changes since`);
const [log, snapshot] = [database, `${model}.snapshot`].map((path) =>
  Math.round(statSync(path).size / 2 ** 20),
);
console.log(`${written} events in ${log} MB, and a snapshot of ${snapshot} MB.`);
rmSync(folder, { recursive: true });
