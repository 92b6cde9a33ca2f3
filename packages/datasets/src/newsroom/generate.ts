import { groupByKey, listAt, parseOptions, Random, type Dataset, type Lists } from '@newsloom/core';
import { z } from 'zod';
import { ArticlesBuilder } from '../articles-builder';
import { ImpressionsBuilder } from '../impressions-builder';
import { BEATS } from './beats';
import { writeStory, type Story } from './stories';
import { World } from './world';

const newsroomOptions = z
  .strictObject({
    articles: z.int32().default(6000),
    readers: z.int32().min(1).default(2000),
    impressions: z.int32().min(1).default(6000),
    /** The articles shown in each impression. */
    candidates: z.int().min(2).max(1000).default(20),
    /** Each town adds 12 firms, 4 groups and 52 triples. */
    towns: z.int32().min(1).default(12),
    /** Extra triples for each firm, which are unrelated to any taste. */
    partners: z.int32().min(0).default(0),
    seed: z.int32().min(0).default(1),
  })
  .superRefine(({ articles, candidates }, context) => {
    const message = `Expected at least ${2 * candidates}, twice the candidates`;
    if (articles < 2 * candidates)
      context.addIssue({ code: 'custom', path: ['articles'], input: articles, message });
  });

export type NewsroomOptions = z.output<typeof newsroomOptions>;

export interface Newsroom extends Dataset {
  /** What was planted in each article. */
  stories: Story[];
  /** What was planted in each reader. */
  tastes: Reader[];
}

interface Reader {
  beats: number[];
  /** The beat of the reader's clickbait. */
  decoy: number;
  town: number;
  history: number[];
}

const START = Date.UTC(2024, 0, 1);
const PERIOD = 10 * 24 * 3600 * 1000;
/** Candidates come from the latest articles: this share of those after the archive. */
const FRESH_SHARE = 0.2;
/** The logarithms of how much likelier a click is. */
const TASTES = { beat: 2.5, town: 3.5 };
const EMPTY_HISTORY_SHARE = 0.03;

/**
 * A reader likes two beats and one town. About half the history is clickbait on a third beat that the reader
 * does not care for: attention can learn to ignore that, and a plain mean cannot.
 */
function inventReader(archive: Lists, world: World, random: Random): Reader {
  const [first, second, decoy] = random.shuffle(BEATS.map((_, beat) => beat));
  const town = random.below(world.towns);
  const length = random.next() < EMPTY_HISTORY_SHARE ? 0 : 6 + random.below(20);
  const history: number[] = [];
  for (let click = 0; click < length; click++) {
    const isClickbait = random.next() < 0.5;
    const beat = isClickbait ? decoy : random.pick([first, second]);
    const isLocal = !isClickbait && random.next() < 0.7;
    const bucket = listAt(
      archive,
      bucketOf({ beat, isClickbait, town: isLocal ? town : random.below(world.towns) }, world),
    );
    if (bucket.length > 0) history.push(random.pick(bucket));
  }
  return { beats: [first, second], decoy, town, history: [...new Set(history)] };
}

function bucketOf({ beat, isClickbait, town }: Omit<Story, 'namesTown'>, world: World): number {
  return (2 * beat + Number(isClickbait)) * world.towns + town;
}

/** One click for each impression, drawn by the reader's tastes (the Gumbel-max trick). */
function chooseClick(reader: Reader, shown: Story[], random: Random): number {
  const utilities = shown.map(({ beat, town, namesTown }) => {
    const taste =
      TASTES.beat * Number(reader.beats.includes(beat)) +
      TASTES.town * Number(namesTown && town === reader.town);
    return taste - Math.log(-Math.log(random.next()));
  });
  return utilities.indexOf(Math.max(...utilities));
}

/** A newsroom of any size with planted tastes. Use it to test mechanisms and speed, not to measure accuracy. */
export function generateNewsroom(given: Partial<NewsroomOptions> = {}): Newsroom {
  const options = parseOptions('', newsroomOptions, given);
  const random = new Random(options.seed);
  const world = new World(options.towns);
  const builder = new ArticlesBuilder();
  const archived = Math.floor(options.articles / 2);
  const fresh = Math.max(options.candidates, Math.floor(FRESH_SHARE * (options.articles - archived)));
  const publishedDuringLog = options.articles - archived - fresh;
  const stories = Array.from({ length: options.articles }, (_, article) => {
    const publishedAt =
      START + Math.floor((PERIOD * (article + 1 - archived - fresh)) / (publishedDuringLog + 1));
    return writeStory(builder, world, `N${article + 1}`, publishedAt, article < archived, random);
  });
  const archive = groupByKey(
    Int32Array.from(stories.slice(0, archived), (story) => bucketOf(story, world)),
    2 * BEATS.length * world.towns,
  );
  const readers = Array.from({ length: options.readers }, () => inventReader(archive, world, random));

  const log = new ImpressionsBuilder();
  const times = new Float64Array(options.impressions).map((_, impression) => {
    const elapsed = impression / options.impressions;
    const oldest = archived + Math.floor(elapsed * (publishedDuringLog + 1));
    const chosen = new Set<number>();
    while (chosen.size < options.candidates) chosen.add(oldest + random.below(fresh));
    const shown = [...chosen];
    const reader = random.below(readers.length);
    const click = chooseClick(
      readers[reader],
      shown.map((article) => stories[article]),
      random,
    );
    for (const article of readers[reader].history) log.histories.push(article);
    shown.forEach((article, position) => log.addCandidate(article, Number(position === click)));
    log.endImpression(String(impression + 1), reader);
    return START + 1000 * Math.ceil((elapsed * PERIOD) / 1000);
  });

  const graph = world.graph(builder.entityIndex, options.partners, random);
  return {
    name: 'generated newsroom',
    generated: true,
    candidates: 'shown',
    catalogue: { articles: builder.build(), entityIds: graph.entityIds, graph },
    readerIds: readers.map((_, reader) => `U${reader + 1}`),
    parts: [log.build(times)],
    unlabelled: [],
    notes: [
      'This data is generated, with planted tastes. It shows that the models work, not how accurate they are on real clicks.',
    ],
    stories,
    tastes: readers,
  };
}
