import { InputError, quote, Mutex } from '@newsloom/core';
import type { NewArticle, ReaderEvent, TrainedModel } from '@newsloom/recommender';
import type { GivenEvent } from './schemas';
import { digestOf, type Store, type StoredEvent } from './store';

const articlesOf = (event: GivenEvent | StoredEvent): string[] =>
  event.type === 'click' ? [event.article] : event.articles;

/** Keeps a model and its database in step. */
export class Service {
  /** Changes run one after another, so that both get them in the same order. */
  private readonly mutex: Mutex = new Mutex();

  constructor(
    private readonly model: TrainedModel,
    private readonly store: Store,
  ) {}

  /** Tells the model all that has happened since it was trained. */
  async catchUp(): Promise<void> {
    const { model, store } = this;
    const erased = store.erasedDigests();
    for (const id of erased.size > 0 ? model.readerIds : [])
      if (erased.has(digestOf(id))) await model.eraseReader(id);
    const articles = store.articles();
    await model.addArticles(articles.flatMap(({ article }) => article ?? []));
    await model.removeArticles(
      articles.filter(({ id, isRemoved }) => isRemoved && model.hasArticle(id)).map(({ id }) => id),
    );
    const { trainedUntil } = model.info;
    // A model that was trained on exported events must not count them twice. A click may come after its log's last impression.
    const isNew = (event: StoredEvent): boolean =>
      event.time > trainedUntil &&
      !(event.type === 'click' && model.historyOf(event.reader).includes(event.article));
    for (const page of store.events()) {
      const unheard = page.filter((row) => row.trainedUntil === trainedUntil || isNew(row.event));
      await this.tell(unheard.map(({ event }) => event));
    }
  }

  addArticles(given: NewArticle[]): Promise<void> {
    return this.change(async () => {
      // They come back with their times, which must be the same after a restart.
      this.store.addArticles(await this.model.addArticles(given));
    });
  }

  removeArticle(id: string): Promise<void> {
    return this.change(() => {
      this.store.removeArticle(id);
      return this.model.removeArticles([id]);
    });
  }

  /** All or none. Gives those whose id is new. */
  record(events: GivenEvent[]): Promise<StoredEvent[]> {
    const now = Date.now();
    return this.change(async () => {
      events.forEach((event, at) => {
        const unknown = articlesOf(event).find((id) => !this.model.hasArticle(id));
        const field = `events.${at}.${event.type === 'click' ? 'article' : 'articles'}`;
        if (unknown !== undefined)
          throw new InputError(`${field}: no article has the id ${quote(unknown)}. Add it first.`);
      });
      const timed = events.map((event) => ({ ...event, time: event.time?.getTime() ?? now }));
      const fresh = this.store.addEvents(timed, this.model.info.trainedUntil);
      await this.tell(fresh);
      return fresh;
    });
  }

  eraseReader(id: string): Promise<void> {
    return this.change(() => {
      this.store.eraseReader(id);
      return this.model.eraseReader(id);
    });
  }

  /** The text of an events.jsonl, in pieces. */
  *eventLines(): Generator<string> {
    const linesOf = (event: StoredEvent): string[] => {
      const clicked = event.type === 'click';
      const row = {
        reader: event.reader,
        time: new Date(event.time),
        impression: clicked ? event.impression : event.id,
        clicked,
      };
      return articlesOf(event).map((article) => `${JSON.stringify({ ...row, article })}\n`);
    };
    for (const page of this.store.events()) yield page.flatMap(({ event }) => linesOf(event)).join('');
  }

  private tell(events: StoredEvent[]): Promise<void> {
    const toFeedback = (event: StoredEvent): ReaderEvent => ({
      reader: event.reader,
      time: new Date(event.time),
      // Another model may have taken them, with other articles.
      [event.type === 'click' ? 'clicked' : 'shown']: articlesOf(event).filter((id) =>
        this.model.hasArticle(id),
      ),
    });
    return this.model.record(events.map(toFeedback));
  }

  private async change<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = await this.mutex.run(work);
    await this.store.flush();
    return result;
  }
}
