import {
  GraphBuilder,
  IdIndex,
  InputError,
  parseOptions,
  quote,
  range,
  toLists,
  topIndices,
  type Catalogue,
  type Controls,
} from '@newsloom/core';
import { z } from 'zod';
import type { SemanticName } from './models';
import { SemanticRecommender, type TaggedRequests } from './recommender';
import type { Reason } from './scorer';
import type { SemanticOptions } from './settings';
import type { Ontology } from './sources/ontology';

export interface PlainGraph {
  triples?: Iterable<readonly [head: string, relation: string, tail: string]>;
  /** By id: a label, or a label and aliases. */
  labels?: Record<string, string | readonly string[]>;
}

export interface PlainData extends PlainGraph {
  articles: readonly { id: string; title: string; entities?: readonly string[]; category?: string }[];
  /** Other readers' histories, which UP and UP-q need. */
  histories?: readonly (readonly string[])[];
}

export interface PlainReader {
  /** Article ids, oldest first. */
  history?: readonly string[];
  liked?: readonly string[];
  disliked?: readonly string[];
  /** Names of concepts or entities. */
  tags?: readonly string[];
}

const rankOptions = z.strictObject({
  top: z.int32().min(1).default(10),
  /** Leaves out articles with a lower score. */
  minScore: z.union([z.number(), z.literal([-Infinity, Infinity])], 'Expected a number').default(-Infinity),
  /** Default: every article that the reader has not read. */
  candidates: z.array(z.string()).readonly().optional(),
});

export type RankOptions = z.input<typeof rankOptions>;

export interface Ranked {
  id: string;
  score: number;
  reasons: Reason[];
}

const MAX_REASONS = 5;

/** An ontology from plain triples and labels. */
export function toOntology(
  { triples = [], labels = {} }: PlainGraph,
  entityIndex: IdIndex = new IdIndex(),
): Ontology {
  const graph = new GraphBuilder(entityIndex);
  for (const [head, relation, tail] of triples) graph.add(head, relation, tail);
  return {
    graph: graph.size > 0 ? graph.build() : undefined,
    labels: new Map(Object.entries(labels).map(([id, names]) => [id, [names].flat()])),
  };
}

function toCatalogue(data: PlainData): Catalogue {
  const [entityIndex, categoryIndex] = [new IdIndex(), new IdIndex()];
  const odd = data.articles.findIndex(
    (article) => typeof article?.id !== 'string' || typeof article.title !== 'string',
  );
  if (odd >= 0) throw new InputError(`Article ${odd} needs an id and a title, both as text.`);
  const articles = {
    ids: data.articles.map(({ id }) => id),
    titles: data.articles.map(({ title }) => title),
    categories: toLists(data.articles.map(({ category }) => (category ? [categoryIndex.add(category)] : []))),
    categoryNames: categoryIndex.ids,
    entities: toLists(data.articles.map(({ entities = [] }) => entities.map((id) => entityIndex.add(id)))),
    publishedAt: new Float64Array(data.articles.length).fill(NaN),
    describedCount: data.articles.length,
  };
  return { articles, entityIds: entityIndex.ids, ...toOntology(data, entityIndex) };
}

/** One of the survey's models, on plain objects and ids. */
export class SemanticModel {
  private constructor(
    private readonly recommender: SemanticRecommender,
    private readonly rows: IdIndex,
  ) {}

  /** `data` may also be a catalogue from `@newsloom/datasets`. */
  static async create(
    name: SemanticName,
    data: PlainData | (Catalogue & Pick<PlainData, 'histories'>),
    options: SemanticOptions = {},
    controls?: Controls,
  ): Promise<SemanticModel> {
    const catalogue = 'entityIds' in data ? data : toCatalogue(data);
    const { ids, describedCount } = catalogue.articles;
    const model = new SemanticModel(new SemanticRecommender(name, options), new IdIndex(ids));
    const twice = ids.find((id, row) => model.rows.indexOf(id) !== row);
    if (twice !== undefined) throw new InputError(`Two articles have the id ${quote(twice)}.`);
    const { histories = [] } = data;
    if (name.startsWith('up') && histories.length === 0)
      throw new InputError(`${name} needs other readers' histories.`);
    const train = {
      readers: range(histories.length),
      histories: toLists(histories.map((history) => model.rowsOf(history))),
    };
    await model.recommender.fit({ catalogue, train, fittable: range(describedCount) }, controls);
    return model;
  }

  /** The best articles first. Articles for which the model has no evidence are left out. */
  async recommend(reader: PlainReader, options: RankOptions = {}): Promise<Ranked[]> {
    const { top, minScore, candidates } = parseOptions('', rankOptions, options);
    const read = new Set([reader.history, reader.liked, reader.disliked].flatMap((ids) => this.rowsOf(ids)));
    const rows = candidates
      ? this.rowsOf([...new Set(candidates)])
      : [...range(this.rows.size)].filter((row) => !read.has(row));
    const requests = this.requestFor(reader, rows);
    const { scores, hasOpinion } = await this.recommender.scoreInDetail(requests);
    const eligible = scores.map((score, index) =>
      hasOpinion[index] && score >= minScore ? score : -Infinity,
    );
    return topIndices(eligible, top).map((index) => ({
      id: this.rows.ids[rows[index]],
      score: scores[index],
      reasons: this.recommender.explain(requests, 0, rows[index]).slice(0, MAX_REASONS),
    }));
  }

  /** Articles like the given one. */
  similar(id: string, options?: RankOptions): Promise<Ranked[]> {
    return this.recommend({ history: [id] }, options);
  }

  /** Every reason for an article's score, by falling weight. */
  explain(reader: PlainReader, id: string): Reason[] {
    return this.recommender.explain(this.requestFor(reader, []), 0, this.rowsOf([id])[0]);
  }

  private rowsOf(ids: readonly string[] = []): number[] {
    return ids.map((id) => {
      if (this.rows.indexOf(id) < 0) throw new InputError(`No article has the id ${quote(String(id))}.`);
      return this.rows.indexOf(id);
    });
  }

  private requestFor(
    { history, liked, disliked, tags = [] }: PlainReader,
    candidates: number[],
  ): TaggedRequests {
    return {
      readers: Int32Array.of(-1),
      times: Float64Array.of(NaN),
      histories: toLists([this.rowsOf(history)]),
      liked: toLists([this.rowsOf(liked)]),
      disliked: toLists([this.rowsOf(disliked)]),
      tags: toLists([tags.flatMap((tag) => this.recommender.sources?.conceptsOf(tag) ?? [])]),
      candidates: toLists([candidates]),
    };
  }
}
