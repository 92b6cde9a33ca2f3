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
  /** How far ahead of the service's clock an event may be. */
  futureSeconds: 300,
};
