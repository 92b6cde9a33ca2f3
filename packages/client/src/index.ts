type Value = string | number | boolean | null;

/** The fields of `POST /recommend` that a token allows. */
export interface Query {
  top?: number;
  candidates?: string[];
  categories?: string[];
  where?: Record<string, Value | Value[]>;
  whereNot?: Record<string, Value | Value[]>;
  exclude?: string[];
  after?: string[];
  maxAgeHours?: number;
  diversity?: number;
  distinct?: boolean;
  fresh?: boolean;
  explore?: number;
  explain?: boolean;
}

export interface Article {
  id: string;
  title: string;
  category?: string;
  url?: string;
  image?: string;
  tags?: string[];
  fields?: Record<string, string | number | boolean | string[]>;
  score: number;
  probability: number | null;
  propensity: number;
  explanation?: { reasons: string[] };
}

export interface Answer {
  /** Its id. */
  answer: string;
  arm: string;
  articles: Article[];
  query: Query;
}

export interface ClientOptions {
  /** The service's address. */
  url: string;
  /** The reader's token, or a function that gets one from your server. That is called again when the token has expired. */
  token: string | (() => string | Promise<string>);
  fetch?: typeof fetch;
}

export class ServiceError extends Error {
  override readonly name: string = 'ServiceError';

  /** `status` is 0 where no reply came. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The waits before a request is sent again. An event that arrives twice counts once. */
const RETRY_MILLISECONDS = [250, 1000, 4000];
const TIMEOUT_MILLISECONDS = 10_000;

/** One reader's recommendations, and what they do with them. */
export class Client {
  private token?: Promise<string>;

  constructor(private readonly options: ClientOptions) {}

  async recommend(query: Query = {}): Promise<Answer> {
    return { ...((await this.post('recommend', query)) as Answer), query };
  }

  /** The next page, without repeats. */
  more({ query, articles }: Answer): Promise<Answer> {
    return this.recommend({ ...query, after: [...(query.after ?? []), ...articles.map(({ id }) => id)] });
  }

  /** Reports that the reader saw an answer. */
  async shown({ answer, articles }: Answer): Promise<void> {
    if (articles.length === 0) return;
    const lists = {
      articles: articles.map(({ id }) => id),
      propensities: articles.map(({ propensity }) => propensity),
    };
    await this.post('events', { events: [{ type: 'impression', id: answer, answer, ...lists }] });
  }

  /** Reports a click, in an answer or anywhere else. It is sent even if the page is left. */
  async clicked(article: string, from?: Answer): Promise<void> {
    await this.post('events', {
      events: [{ type: 'click', id: article, article, answer: from?.answer, impression: from?.answer }],
    });
  }

  /** Reports an answer once `list` comes into view, and clicks on the elements in it that have a `data-article`. Gives a function that stops it. */
  track(list: Element, answer: Answer, onError: (error: unknown) => void = console.warn): () => void {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      this.shown(answer).catch(onError);
    });
    const onClick = (event: Event): void => {
      const id = (event.target as Element).closest('[data-article]')?.getAttribute('data-article');
      const article = answer.articles.find((own) => own.id === id);
      // The middle button opens a link in a new tab; the right one only opens a menu.
      if (article && (event as MouseEvent).button < 2) this.clicked(article.id, answer).catch(onError);
    };
    const stopping = new AbortController();
    observer.observe(list);
    for (const type of ['click', 'auxclick'])
      list.addEventListener(type, onClick, { signal: stopping.signal });
    return () => {
      observer.disconnect();
      stopping.abort();
    };
  }

  private async post(path: string, body: object): Promise<unknown> {
    const waits = [...RETRY_MILLISECONDS];
    for (let mayRenew = typeof this.options.token !== 'string'; ;) {
      const response = await this.send(path, body);
      const status = response?.status ?? 0;
      if (response?.ok) return response.json();
      if (status === 401 && mayRenew) [this.token, mayRenew] = [undefined, false];
      else if ([0, 502, 503, 504].includes(status) && waits.length > 0)
        await new Promise((resolve) => setTimeout(resolve, waits.shift()));
      else
        throw new ServiceError(
          status,
          (await response?.json().catch(() => undefined))?.error ??
            'The service does not answer, or this origin is not listed.',
        );
    }
  }

  private async send(path: string, body: object): Promise<Response | undefined> {
    const { url, token, fetch: request = fetch } = this.options;
    this.token ??= Promise.resolve(typeof token === 'string' ? token : token());
    const bearer = await this.token.catch((error) => {
      this.token = undefined;
      throw error;
    });
    return request(`${url.replace(/\/$/, '')}/${path}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${bearer}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
      keepalive: path === 'events',
      signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS),
    }).catch(() => undefined);
  }
}
