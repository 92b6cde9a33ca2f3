import {
  IdIndex,
  InputError,
  listAt,
  quote,
  unknownName,
  type Catalogue,
  type Eligibility,
  type Mention,
} from '@newsloom/core';
import { categoryName, placeRecords, sectionsOf, type ArticleRecord } from '@newsloom/datasets';
import { linkerFor, type EntityLinker } from '@newsloom/entity-linker';
import { HOUR } from '@newsloom/models';
import type { Filters } from './schemas';

export interface ArticleSummary {
  id: string;
  title: string;
  category?: string;
}

export interface ShelfSnapshot {
  catalogue: Omit<Catalogue, 'labels'>;
  labels: [string, readonly string[]][];
  /** The rows that are never recommended: removed articles, and those that nothing describes. */
  hidden: number[];
  /** The rows that names for the linker are learned from. */
  trained: number;
}

/** A trained model's articles, by id. */
export class Shelf {
  catalogue: Catalogue;
  readonly hidden: Set<number>;
  private readonly rows: IdIndex;
  private readonly trained: number;
  private linker?: EntityLinker;

  constructor({ catalogue, labels, hidden, trained }: ShelfSnapshot) {
    this.catalogue = { ...catalogue, labels: new Map(labels) };
    this.rows = new IdIndex(catalogue.articles.ids);
    [this.hidden, this.trained] = [new Set(hidden), trained];
  }

  static of({ labels = new Map(), ...catalogue }: Catalogue): Shelf {
    const { ids, describedCount: trained } = catalogue.articles;
    const hidden = Array.from({ length: ids.length - trained }, (_, at) => trained + at);
    return new Shelf({ catalogue, labels: [...labels], hidden, trained });
  }

  get size(): number {
    return this.rows.size;
  }

  /** -1 for an unknown id. */
  find(id: string): number {
    return this.rows.indexOf(id);
  }

  /** `field` is what the caller named the ids. */
  rowsOf(ids: readonly string[], field: string): Int32Array {
    const rows = new Int32Array(ids.length);
    for (let at = 0; at < ids.length; at++)
      if ((rows[at] = this.find(ids[at])) < 0)
        throw new InputError(`${field}: no article has the id ${quote(ids[at])}.`);
    return rows;
  }

  summary(row: number): ArticleSummary {
    const { articles } = this.catalogue;
    return {
      id: articles.ids[row],
      title: articles.titles[row],
      category: sectionsOf(articles, row)[0] || undefined,
    };
  }

  mention(id: string): Mention {
    return { id, surfaceForms: this.catalogue.labels?.get(id) ?? (/\d/.test(id) ? [] : [id]) };
  }

  /** `timeOf` gives when an article appeared, or NaN. */
  eligibility(
    { maxAgeHours, categories }: Filters,
    at: number,
    timeOf: (row: number) => number,
  ): Eligibility {
    const { hidden, catalogue } = this;
    const { articles } = catalogue;
    const wanted = categories && new Set(categories.flatMap((name) => this.categoriesNamed(name)));
    return (row) =>
      !hidden.has(row) &&
      !(articles.publishedAt[row] > at) &&
      (maxAgeHours === undefined || (timeOf(row) <= at && at - timeOf(row) <= maxAgeHours * HOUR)) &&
      (!wanted || listAt(articles.categories, row).some((category) => wanted.has(category)));
  }

  /** The catalogue as it would be with the records, whose ids must differ. Nothing changes before `commit`. */
  prepare(records: ArticleRecord[]): { catalogue: Catalogue; rows: Int32Array } {
    let next = this.size;
    const rows = Int32Array.from(records, ({ id }) => (this.find(id) < 0 ? next++ : this.find(id)));
    const linked = records.map((record) => ({
      ...record,
      entities: record.entities ?? this.link(record.title),
    }));
    return { catalogue: placeRecords(this.catalogue, linked, rows), rows };
  }

  commit({ catalogue, rows }: ReturnType<Shelf['prepare']>): void {
    this.catalogue = catalogue;
    for (const row of rows) {
      this.rows.add(catalogue.articles.ids[row]);
      if (catalogue.articles.titles[row] === '') this.hidden.add(row);
      else this.hidden.delete(row);
    }
  }

  snapshot(): ShelfSnapshot {
    const { labels = [], ...catalogue } = this.catalogue;
    return { catalogue, labels: [...labels], hidden: [...this.hidden], trained: this.trained };
  }

  private categoriesNamed(given: string): number[] {
    const { categoryNames } = this.catalogue.articles;
    const name = categoryName(given.trim());
    const found = [...categoryNames.keys()].filter(
      (at) => categoryNames[at] === name || categoryNames[at].endsWith(`/${name}`),
    );
    if (found.length > 0) return found;
    const main = categoryNames.filter((own) => !own.includes('/'));
    throw main.length > 0
      ? unknownName('name in categories', given, main)
      : new InputError('categories: the articles have none.');
  }

  private link(title: string): Mention[] {
    const { catalogue, trained } = this;
    const { articles, labels } = catalogue;
    if (!labels?.size && !articles.surfaceForms?.some((forms) => forms.length > 0)) return [];
    // Only what training saw teaches it, so an article gets the same entities whenever it is added.
    const known = { ...catalogue, articles: { ...articles, describedCount: trained } };
    this.linker ??= linkerFor(known, { annotated: known, fittable: new Int32Array() });
    return this.linker.mentions(title);
  }
}
