/** A request that is refused with a status other than 400. */
export class Refusal extends Error {
  constructor(
    readonly statusCode: 401 | 403 | 404 | 413 | 429 | 503,
    message: string,
    readonly headers: Record<string, string | number> = statusCode === 401
      ? { 'www-authenticate': 'Bearer' }
      : {},
  ) {
    super(message);
  }
}
