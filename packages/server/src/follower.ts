import type { NewArticle, ReaderEvent as Feedback, TrainedModel } from '@newsloom/recommender';
import { entriesOf, type Change, type ReaderEvent, type Store } from '@newsloom/storage';

/** Keeps a model in step with a store's log. A start and a running service take the same path. */
export class Follower {
  private position: number = 0;

  constructor(
    private readonly model: TrainedModel,
    private readonly store: Store,
  ) {}

  /** Applies what the log has gained, and gives the errors of any articles that the model could not take. `erased` saves a search for that reader. */
  async catchUp(erased?: string): Promise<unknown[]> {
    const { model, store } = this;
    let byDigest: Map<string, string> | undefined;
    const readerOf = (digest: string): string | undefined =>
      erased !== undefined && store.digestOf(erased) === digest
        ? erased
        : (byDigest ??= new Map(model.readerIds.map((id) => [store.digestOf(id), id]))).get(digest);
    const errors: unknown[] = [];
    for await (const page of entriesOf(store, this.position)) {
      errors.push(
        ...(await this.apply(
          page.map(({ change }) => change),
          readerOf,
        )),
      );
      this.position = page[page.length - 1].position;
    }
    return errors;
  }

  /** The model's state does not depend on the order of articles and events, so each kind goes in one batch. */
  private async apply(
    changes: Change[],
    readerOf: (digest: string) => string | undefined,
  ): Promise<unknown[]> {
    const { model } = this;
    const [articles, removed] = [new Map<string, NewArticle>(), new Set<string>()];
    const events: Feedback[] = [];
    for (const change of changes) {
      if (change.type === 'article') {
        articles.set(change.article.id, change.article);
        removed.delete(change.article.id);
      } else if (change.type === 'removal') removed.add(change.article);
      else if (change.type !== 'erasure') events.push(this.feedbackOf(change));
      else {
        const reader = readerOf(change.digest);
        if (reader !== undefined) await model.eraseReader(reader);
      }
    }
    if (articles.size > 0) await model.warmUp();
    const errors = await this.addArticles(model.checkArticles([...articles.values()]));
    await model.record(events);
    await model.removeArticles([...removed].filter((id) => model.hasArticle(id)));
    return errors;
  }

  /** An article on which a user's part throws must not stop the log, so it is left out. */
  private async addArticles(articles: NewArticle[]): Promise<unknown[]> {
    try {
      await this.model.addArticles(articles);
      return [];
    } catch (error) {
      return articles.length === 1
        ? [error]
        : (await Array.fromAsync(articles, (article) => this.addArticles([article]))).flat();
    }
  }

  private feedbackOf(event: ReaderEvent): Feedback {
    const { trainedUntil } = this.model.info;
    const { reader = null, time, order } = event;
    // A model that was trained on the export must not count its events again.
    const historyOnly = event.trainedUntil !== trainedUntil && time <= trainedUntil;
    const articles =
      event.type === 'click' ? { clicked: [event.article] } : { shown: historyOnly ? [] : event.articles };
    return { reader, time: new Date(time), order, historyOnly, ...articles };
  }
}

/** Erases from a model every reader whom the store has erased. */
export async function applyErasures(model: TrainedModel, store: Store): Promise<void> {
  const digests = new Set<string>();
  for await (const page of entriesOf(store))
    for (const { change } of page) if (change.type === 'erasure') digests.add(change.digest);
  for (const id of model.readerIds) if (digests.has(store.digestOf(id))) await model.eraseReader(id);
}
