import type { FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

/** Logs requests, serves /metrics, and gives the counter of events. */
export function monitor(app: FastifyInstance, countArticles: () => number): Counter<'type'> {
  const register = new Registry();
  const registers = [register];
  collectDefaultMetrics({ register });
  const seconds = new Histogram({
    name: 'newsloom_request_seconds',
    help: 'The time to answer a request',
    labelNames: ['route', 'status'],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
    registers,
  });
  const articles = new Gauge({
    name: 'newsloom_articles',
    help: 'The articles that can be recommended',
    registers,
  });
  app.addHook('onResponse', ({ method, routeOptions }, reply, done) => {
    const [route, status, milliseconds] = [
      routeOptions.url ?? 'unknown',
      reply.statusCode,
      reply.elapsedTime,
    ];
    seconds.observe({ route, status }, milliseconds / 1000);
    // The route's pattern, since its path may hold a reader's id.
    app.log[status < 400 ? 'debug' : 'info'](
      { method, route, status, milliseconds },
      'A request was answered',
    );
    done();
  });
  app.get('/metrics', { schema: { summary: "Prometheus's metrics", operationId: 'metrics' } }, (_, reply) => {
    articles.set(countArticles());
    reply.type(register.contentType);
    return register.metrics();
  });
  return new Counter({
    name: 'newsloom_events_total',
    help: 'The events recorded since the start',
    labelNames: ['type'],
    registers,
  });
}
