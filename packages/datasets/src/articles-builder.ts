import { IdIndex, ListsBuilder, type Articles, type Details, type Mention } from '@newsloom/core';

export interface ArticleRecord extends Details {
  id: string;
  title: string;
  abstract?: string;
  body?: string;
  category?: string;
  subcategory?: string;
  entities?: readonly Mention[];
  publishedAt?: number;
  removed?: boolean;
}

/** Categories are the same in any letter case. */
export function categoryName(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}

/** Numbers articles, categories and entities. Describe every article before a log names one. */
export class ArticlesBuilder {
  readonly entityIndex: IdIndex = new IdIndex();
  private readonly articleIndex: IdIndex = new IdIndex();
  private readonly categoryIndex: IdIndex;
  private readonly titles: string[] = [];
  private readonly abstracts: string[] = [];
  private readonly bodies: string[] = [];
  private readonly details: string[] = [];
  private readonly surfaceForms: (readonly string[])[] = [];
  private readonly publishedAt: number[] = [];
  private readonly removed: number[] = [];
  private readonly categories: ListsBuilder = new ListsBuilder();
  private readonly entities: ListsBuilder = new ListsBuilder();

  /** Articles that came again, and how many of those had another title. The first is kept. */
  readonly repeats: { all: number; retitled: number } = { all: 0, retitled: 0 };

  /** `categoryNames` have their numbers already. */
  constructor(categoryNames: readonly string[] = []) {
    this.categoryIndex = new IdIndex(categoryNames);
  }

  get ids(): readonly string[] {
    return this.articleIndex.ids;
  }

  get count(): number {
    return this.articleIndex.size;
  }

  get describedCount(): number {
    return this.titles.length;
  }

  titleOf(id: string): string | undefined {
    return this.titles[this.articleIndex.indexOf(id)];
  }

  /** `isExpectedAgain` where files overlap by design, so that only a changed title is worth a word. */
  describe(record: ArticleRecord, isExpectedAgain: boolean = false): number {
    const earlier = this.titleOf(record.id);
    if (earlier === undefined) return this.append(record);
    if (earlier !== record.title) this.repeats.retitled++;
    if (earlier !== record.title || !isExpectedAgain) this.repeats.all++;
    return this.rowOf(record.id);
  }

  private append({
    id,
    title,
    abstract = '',
    body = '',
    entities = [],
    publishedAt = NaN,
    removed,
    url,
    image,
    tags,
    fields,
    ...sections
  }: ArticleRecord): number {
    const [category, subcategory] = [sections.category, sections.subcategory].map(
      (name) => name && categoryName(name),
    );
    if (removed) this.removed.push(this.titles.length);
    this.titles.push(title);
    this.abstracts.push(abstract);
    this.bodies.push(body);
    this.details.push(url || image || tags || fields ? JSON.stringify({ url, image, tags, fields }) : '');
    this.publishedAt.push(publishedAt);
    if (category) this.categories.push(this.categoryIndex.add(category));
    if (subcategory) this.categories.push(this.categoryIndex.add(`${category ?? ''}/${subcategory}`));
    this.categories.endList();
    const forms = new Map<string, readonly string[]>();
    for (const { id, surfaceForms } of entities)
      forms.set(id, forms.get(id)?.concat(surfaceForms) ?? surfaceForms);
    for (const [entity, surfaceForms] of forms) {
      this.entities.push(this.entityIndex.add(entity));
      this.surfaceForms.push(surfaceForms);
    }
    this.entities.endList();
    return this.articleIndex.add(id);
  }

  /** An id that nothing describes gets a row all the same, so that it is scored. */
  rowOf(id: string): number {
    return this.articleIndex.add(id);
  }

  build(): Articles {
    const { ids } = this.articleIndex;
    const describedCount = this.titles.length;
    for (let row = describedCount; row < ids.length; row++) this.append({ id: ids[row], title: '' });
    return {
      ...{ ids, describedCount },
      titles: this.titles,
      abstracts: this.abstracts,
      surfaceForms: this.surfaceForms,
      categories: this.categories.build(),
      categoryNames: this.categoryIndex.ids,
      entities: this.entities.build(),
      publishedAt: Float64Array.from(this.publishedAt),
      ...(this.bodies.some(Boolean) && { bodies: this.bodies }),
      ...(this.details.some(Boolean) && { details: this.details }),
      ...(this.removed.length > 0 && { removed: this.removed }),
    };
  }
}
