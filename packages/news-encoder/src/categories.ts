import { listAt, listCount, selectLists, toLists, type Lists } from '@newsloom/core';
import { checkLists, randomVectors, sumRows, Table, type AnyPart, type ListsInput } from '@newsloom/layers';
import type * as tf from '@tensorflow/tfjs-core';

export interface CategoryInputs {
  /** For each article, its category and then its subcategory, numbered together from 0. */
  categories?: ListsInput | (Lists & CategoryShape);
}

/** Given with the lists, it keeps the weights' shapes when articles change. */
export interface CategoryShape {
  count: number;
  /** 2 where any article has a subcategory. */
  levels: number;
}

const MAX_LEVELS = 2;

export function categoryShapeOf(lists: Lists & Partial<CategoryShape>): CategoryShape {
  let levels = 0;
  for (let article = 0; article < listCount(lists); article++)
    levels = Math.max(levels, lists.offsets[article + 1] - lists.offsets[article]);
  return {
    count: lists.count ?? lists.values.reduce((most, category) => Math.max(most, category + 1), 0),
    levels: lists.levels ?? Math.min(MAX_LEVELS, levels),
  };
}

/** A learned vector for each category and subcategory. */
export class Categories {
  readonly levels: number;
  private readonly table: Table;

  private constructor(
    part: AnyPart,
    private readonly lists: Lists,
    dimensions: number,
    length: number,
  ) {
    const { count, levels } = categoryShapeOf(lists);
    this.levels = levels;
    this.table = new Table(part, 'categories', randomVectors(part.random, count, dimensions, length));
  }

  /** Undefined where no article has a category. The vectors start at random, with about the given length. */
  static of(
    part: AnyPart,
    { categories }: CategoryInputs,
    articles: number,
    dimensions: number,
    length: number,
  ): Categories | undefined {
    const lists = categories && checkLists('categories', categories, articles, Infinity);
    return lists && categoryShapeOf(lists).count > 0
      ? new Categories(part, lists, dimensions, length)
      : undefined;
  }

  /** The distinct vectors of the articles' categories, at one level or at all, and each article's rows among those. */
  read(articles: ArrayLike<number>, level?: number): { rows: tf.Tensor2D; lists: Lists } {
    const all = selectLists(this.lists, articles);
    if (level === undefined) return this.table.select(all);
    return this.table.select(
      toLists(Array.from(articles, (_, row) => listAt(all, row).subarray(level, level + 1))),
    );
  }

  /** [articles, dimensions]: the sum of those vectors; zero for an article that has none. */
  vectors(articles: ArrayLike<number>, level?: number): tf.Tensor2D {
    const { rows, lists } = this.read(articles, level);
    return sumRows(rows, lists);
  }
}
