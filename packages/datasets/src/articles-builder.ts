import { IdIndex, ListsBuilder, type Articles } from '@newsloom/core';

export interface ArticleRecord {
  id: string;
  title: string;
  category?: string;
  subcategory?: string;
  entities?: Iterable<string>;
  publishedAt?: number;
}

/** Numbers articles, categories and entities. Describe every article before a log names one. */
export class ArticlesBuilder {
  readonly entityIndex: IdIndex = new IdIndex();
  private readonly articleIndex: IdIndex = new IdIndex();
  private readonly categoryIndex: IdIndex = new IdIndex();
  private readonly titles: string[] = [];
  private readonly publishedAt: number[] = [];
  private readonly categories: ListsBuilder = new ListsBuilder();
  private readonly entities: ListsBuilder = new ListsBuilder();

  titleOf(id: string): string | undefined {
    return this.titles[this.articleIndex.indexOf(id)];
  }

  describe({ id, title, category, subcategory, entities = [], publishedAt = NaN }: ArticleRecord): number {
    this.titles.push(title);
    this.publishedAt.push(publishedAt);
    if (category) this.categories.push(this.categoryIndex.add(category));
    if (subcategory) this.categories.push(this.categoryIndex.add(`${category ?? ''}/${subcategory}`));
    this.categories.endList();
    this.entities.addList(Array.from(new Set(entities), (entity) => this.entityIndex.add(entity)));
    return this.articleIndex.add(id);
  }

  /** An id that nothing describes gets a row all the same, so that it is scored. */
  rowOf(id: string): number {
    return this.articleIndex.add(id);
  }

  build(): Articles {
    const { ids } = this.articleIndex;
    const describedCount = this.titles.length;
    for (let row = describedCount; row < ids.length; row++) this.describe({ id: ids[row], title: '' });
    return {
      ...{ ids, describedCount },
      titles: this.titles,
      categories: this.categories.build(),
      categoryNames: this.categoryIndex.ids,
      entities: this.entities.build(),
      publishedAt: Float64Array.from(this.publishedAt),
    };
  }
}
