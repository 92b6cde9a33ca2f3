// Training on what a service has stored.
import {
  IdIndex,
  InputError,
  Random,
  renumber,
  withEntities,
  writeAtomically,
  type Dataset,
} from '@newsloom/core';
import { readDataset } from '@newsloom/datasets';
import { ReaderBootstrap, type Interval } from '@newsloom/metrics';
import { TrainedModel, type LoadOptions } from '@newsloom/recommender';
import { entriesOf, type Store } from '@newsloom/storage';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventLines, inPieces } from './export';
import { Follower } from './follower';

const DAY = 86_400_000;
/** Of the changes that are new to the old model, this share of the latest is held out for the comparison. */
const HELD_OUT = { share: 0.2, most: 50_000 };
const REPLAYED_CLICKS = { least: 50, most: 2000 };
/** A lower hit rate is no worse if its interval rules out losing this share of the old one. */
const MARGIN = 0.05;

export interface RetrainOptions extends LoadOptions {
  /** It learns from the events of so many days before the latest. Default 30. */
  days?: number;
  /** Holds the latest events out, and replays them with the old model and the new. */
  compare?: boolean;
}

/** How often the ten articles that a model would have served held the reader's click. */
export interface Comparison {
  clicks: number;
  before: number;
  after: number;
  gain: Interval;
  isNoWorse: boolean;
}

interface Click {
  position: number;
  reader: string;
  article: string;
  time: number;
}

/** The export, with the model's own graph, labels and entity vectors. */
async function datasetOf({ model, position }: Follower, store: Store, days: number): Promise<Dataset> {
  const first = await store.positionAt((model.activeUntil ?? 0) - days * DAY);
  await using folder = await mkdtempDisposable(join(tmpdir(), 'newsloom-'));
  await writeAtomically(join(folder.path, 'articles.jsonl'), inPieces([model.articleLines()]));
  await writeAtomically(
    join(folder.path, 'events.jsonl'),
    inPieces(eventLines(model, store, first, position)),
  );
  const dataset = await readDataset(folder.path).catch((error) => {
    throw error instanceof InputError
      ? new InputError(
          `The database has too little to learn from. ${error.message.replaceAll(folder.path, 'its export')}`,
        )
      : error;
  });
  const { articles, entityIds } = dataset.catalogue;
  const index = new IdIndex(model.catalogue.entityIds);
  const entities = renumber(articles.entities, (entity) => index.add(entityIds[entity]));
  return {
    ...dataset,
    catalogue: { ...withEntities(model.catalogue, index.ids), articles: { ...articles, entities } },
  };
}

/** A sample of the clicks between two positions that the old model has not learned from. */
async function clicksBetween(
  store: Store,
  after: number,
  until: number,
  trainedUntil: number,
): Promise<Click[]> {
  const clicks: Click[] = [];
  for await (const page of entriesOf(store, after, until))
    for (const { position, change } of page)
      if (change.type === 'click' && change.reader && change.time > trainedUntil)
        clicks.push({ ...change, position, reader: change.reader });
  if (clicks.length < REPLAYED_CLICKS.least)
    throw new InputError(
      `The latest events have ${clicks.length} clicks to compare the models on, and ${REPLAYED_CLICKS.least} are needed.`,
    );
  const order = new Random(1).shuffle(Int32Array.from(clicks.keys())).slice(0, REPLAYED_CLICKS.most).sort();
  return Array.from(order, (index) => clicks[index]);
}

function replay(follower: Follower, clicks: Click[]): Promise<number[]> {
  return Array.fromAsync(clicks, async ({ position, reader, article, time }) => {
    await follower.catchUp(position - 1);
    await follower.recall(reader, time);
    const served = await follower.model.recommend({ reader, at: new Date(time), explore: 0 });
    return Number(served.some(({ id }) => id === article));
  });
}

async function compare(old: Follower, next: Follower, clicks: Click[]): Promise<Comparison> {
  const hits = [await replay(old, clicks), await replay(next, clicks)];
  const [before, after] = hits.map((own) => own.reduce((sum, hit) => sum + hit) / own.length);
  const { mean, low, high } = new ReaderBootstrap(clicks.map(({ reader }) => reader)).difference(
    hits[1],
    hits[0],
  );
  return {
    clicks: clicks.length,
    before,
    after,
    gain: { mean, low, high },
    isNoWorse: mean >= 0 || low > -MARGIN * before,
  };
}

/**
 * Gives `train` what a store holds, with the articles, graph and histories of the model at `path` that is served with it.
 * The new model has that one's rules, and knows its place in the log, so a service starts from there.
 */
export async function retrain(
  path: string,
  store: Store,
  train: (dataset: Dataset, old: TrainedModel) => Promise<TrainedModel>,
  { days = 30, compare: compares, ...options }: RetrainOptions = {},
): Promise<{ model: TrainedModel; comparison?: Comparison }> {
  const end = await store.positionAt();
  const old = await Follower.of(await TrainedModel.load(path, options), store);
  try {
    const cut = compares
      ? end - Math.ceil(Math.min(HELD_OUT.most, HELD_OUT.share * (end - old.position)))
      : end;
    const clicks = compares ? await clicksBetween(store, cut, end, old.model.info.trainedUntil) : undefined;
    await old.catchUp(cut);
    const next = await old.handOver(await train(await datasetOf(old, store, days), old.model));
    const comparison = clicks && (await compare(old, next, clicks));
    await next.catchUp();
    await next.compact();
    return { model: next.model, comparison };
  } finally {
    old.model.dispose();
  }
}
