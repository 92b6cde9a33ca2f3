/** What one request may hold. */
export const LIMITS = {
  bodyBytes: 8 * 2 ** 20,
  candidates: 1000,
  history: 10_000,
  top: 100,
  /** With `explain`. */
  explained: 20,
  articles: 1000,
  events: 1000,
  rules: 1000,
  /** How far ahead of the service's clock an event may be. */
  futureSeconds: 300,
};

/** For a request with a reader's token. */
export const BROWSER_LIMITS = {
  tokenSeconds: 3600,
  requestsPerMinute: 120,
  bodyBytes: 2 ** 16,
  events: 20,
  /** In one impression. */
  articles: 100,
};
