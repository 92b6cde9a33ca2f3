import {
  countWith,
  IdIndex,
  InputError,
  quote,
  resized,
  selectArticles,
  setLists,
  setRows,
  zeroVectors,
  type Articles,
  type Catalogue,
  type Details,
  type Mention,
  detailsOf,
} from '@newsloom/core';
import { columnsOf, sectionsOf, type ArticleRecord } from '@newsloom/datasets';
import { EntityLinker, linkerSourcesOf } from '@newsloom/entity-linker';

export interface ArticleSummary extends Details {
  id: string;
  title: string;
  category?: string;
}

export interface CatalogueSnapshot {
  catalogue: Omit<Catalogue, 'labels'>;
  labels: [string, readonly string[]][];
  removed: readonly number[];
  /** How many articles training saw. The linker learns names from those. */
  trained: number;
}

/** Writes `changed` at `rows`, in place, and leaves `count` articles. */
function setArticles(articles: Articles, changed: Articles, rows: Int32Array, count: number): void {
  articles.publishedAt = resized(articles.publishedAt, count);
  for (const key of ['ids', 'titles', 'abstracts', 'bodies', 'details', 'publishedAt'] as const) {
    const column = articles[key] as unknown[];
    rows.forEach((row, index) => (column[row] = changed[key]?.[index] ?? ''));
    if (Array.isArray(column)) column.length = count;
  }
  setLists(articles.categories, changed.categories, rows);
  const entities = { ...articles.entities, surfaceForms: articles.surfaceForms as unknown[] };
  setLists(entities, { ...changed.entities, surfaceForms: changed.surfaceForms as unknown[] }, rows);
  for (const [lists, { offsets, values }] of [
    [articles.categories, articles.categories],
    [articles.entities, entities],
  ])
    Object.assign(lists, {
      offsets: offsets.subarray(0, count + 1),
      values: values.subarray(0, offsets[count]),
    });
  entities.surfaceForms.length = articles.entities.values.length;
  Object.assign(articles, { categoryNames: changed.categoryNames, describedCount: count });
}

/** A trained model's articles, by id. `data` grows in place. */
export class MutableCatalogue {
  readonly data: Catalogue;
  readonly removed: Set<number>;
  private readonly rows: IdIndex;
  readonly trained: number;
  private entityIndex?: IdIndex;
  private linker?: Promise<EntityLinker | undefined>;

  constructor({ catalogue, labels, removed, trained }: CatalogueSnapshot) {
    const { articles } = catalogue;
    articles.abstracts ??= articles.ids.map(() => '');
    articles.bodies ??= articles.ids.map(() => '');
    articles.details ??= articles.ids.map(() => '');
    articles.surfaceForms ??= Array.from(articles.entities.values, () => []);
    this.data = { ...catalogue, labels: new Map(labels) };
    this.rows = new IdIndex(articles.ids);
    [this.removed, this.trained] = [new Set(removed), trained];
  }

  /** The given catalogue stays as it is. */
  static copyOf({
    labels = new Map(),
    articles: { removed = [], ...articles },
    graph,
    entityVectors,
    entityIds,
  }: Catalogue): MutableCatalogue {
    const catalogue = {
      articles: structuredClone(articles),
      entityIds,
      graph: graph && { ...graph, offsets: graph.offsets.slice() },
      entityVectors: structuredClone(entityVectors),
    };
    return new MutableCatalogue({
      catalogue,
      labels: [...labels],
      removed,
      trained: articles.describedCount,
    });
  }

  /** -1 for an unknown id. */
  find(id: string): number {
    return this.rows.indexOf(id);
  }

  /** `field` is what the caller named the ids. */
  rowsOf(ids: readonly string[], field: string): Int32Array {
    const rows = new Int32Array(ids.length);
    for (let index = 0; index < ids.length; index++)
      if ((rows[index] = this.find(ids[index])) < 0)
        throw new InputError(`${field}: no article has the id ${quote(ids[index])}.`);
    return rows;
  }

  /** Records without a title, for those of the ids that are unknown. */
  placeholdersFor(ids: Iterable<string>): ArticleRecord[] {
    const unknown = new Set(Iterator.from(ids).filter((id) => this.find(id) < 0));
    return Array.from(unknown, (id) => ({ id, title: '', entities: [] }));
  }

  summary(row: number): ArticleSummary {
    const { articles } = this.data;
    return {
      id: articles.ids[row],
      title: articles.titles[row],
      category: sectionsOf(articles, row)[0] || undefined,
      ...(articles.details?.[row] && detailsOf(articles, row)),
    };
  }

  mention(id: string): Mention {
    return { id, surfaceForms: this.data.labels?.get(id) ?? (/\d/.test(id) ? [] : [id]) };
  }

  /** Only what training saw teaches the linker, so an article gets the same entities whenever it is added. */
  prepareLinker(): Promise<EntityLinker | undefined> {
    const build = async (): Promise<EntityLinker | undefined> => {
      const { articles, labels } = this.data;
      const hasNames = labels?.size || articles.surfaceForms?.some((forms) => forms.length > 0);
      const known = { ...this.data, articles: { ...articles, describedCount: this.trained } };
      return hasNames
        ? EntityLinker.create(linkerSourcesOf(known, { annotated: known, fittable: new Int32Array() }))
        : undefined;
    };
    return (this.linker ??= build());
  }

  /** Adds or replaces articles, whose ids must differ, and passes their rows to `update`. If that throws, they are as they were. */
  async set(records: ArticleRecord[], update: (rows: Int32Array) => Promise<void>): Promise<void> {
    const { articles } = this.data;
    const count = this.rows.size;
    let next = count;
    const rows = Int32Array.from(records, ({ id }) => (this.find(id) < 0 ? next++ : this.find(id)));
    const needsLinker = records.some(({ entities }, index) => !entities || rows[index] < this.trained);
    const linker = needsLinker ? await this.prepareLinker() : undefined;
    const linked = records.map((record) => ({
      ...record,
      entities: record.entities ?? linker?.mentions(record.title),
    }));
    const replaced = rows.filter((row) => row < count);
    const before = selectArticles(articles, replaced);
    this.entityIndex ??= new IdIndex(this.data.entityIds);
    setArticles(
      articles,
      columnsOf(linked, articles.categoryNames, this.entityIndex),
      rows,
      countWith(count, rows),
    );
    this.setEntityIds(this.entityIndex.ids);
    await update(rows).catch((error) => {
      setArticles(articles, before, replaced, count);
      throw error;
    });
    for (const row of rows) {
      this.rows.add(articles.ids[row]);
      this.removed.delete(row);
    }
  }

  snapshot(): CatalogueSnapshot {
    const { labels = [], ...catalogue } = this.data;
    return { catalogue, labels: [...labels], removed: [...this.removed], trained: this.trained };
  }

  /** A new entity has no triples and no vector. */
  private setEntityIds(entityIds: string[]): void {
    const { graph, entityVectors } = Object.assign(this.data, { entityIds });
    if (graph && graph.offsets.length <= entityIds.length) {
      const offsets = resized(graph.offsets, entityIds.length + 1).fill(
        graph.tails.length,
        graph.offsets.length,
      );
      Object.assign(graph, { entityIds, offsets });
    }
    if (entityVectors && entityVectors.rows < entityIds.length)
      setRows(entityVectors, zeroVectors(1, entityVectors.dimensions), Int32Array.of(entityIds.length - 1));
  }
}
