// Articles and rules.
import { InputError, quote } from '@newsloom/core';
import { ruleSchema } from '@newsloom/recommender';
import type { FastifyInstance } from 'fastify';
import { LIMITS } from '../limits';
import { Refusal } from '../refusal';
import { BODIES, REPLIES } from '../schemas';
import type { Service } from '../service';
import { route } from './route';

const dateOf = (time: number | undefined): Date | undefined =>
  time === undefined ? undefined : new Date(time);

export function addEditingRoutes(app: FastifyInstance, service: Service): void {
  const { arms } = service;
  /** Another service may have taken it a moment ago, so the log is read before it is called missing. */
  async function found<Value>(kind: string, id: string, find: () => Value): Promise<NonNullable<Value>> {
    const value = find() || (await arms.catchUp().then(find));
    if (!value) throw new Refusal(404, `id: no ${kind} has the id ${quote(id)}.`);
    return value;
  }

  route(
    app,
    'POST /articles',
    {
      summary: 'Add articles, or replace those with the same ids',
      operationId: 'addArticles',
      input: BODIES.articles,
      reply: REPLIES.added,
    },
    async ({ input: { articles } }) => {
      await service.addArticles(articles);
      return { added: articles.length };
    },
  );
  route(
    app,
    'GET /articles/:id',
    { summary: 'One article', operationId: 'getArticle', reply: REPLIES.article },
    ({ id }) => found('article', id, () => arms.main.article(id)),
  );
  route(
    app,
    'DELETE /articles/:id',
    {
      summary: 'Stop recommending and ranking an article',
      operationId: 'removeArticle',
      reply: REPLIES.done,
    },
    async ({ id }) => {
      await found('article', id, () => arms.main.hasArticle(id));
      await service.removeArticle(id);
      return {};
    },
  );
  route(
    app,
    'GET /catalogue',
    {
      summary: 'How many articles there are, by category, and when the latest event was',
      operationId: 'catalogue',
      reply: REPLIES.catalogue,
    },
    () => ({
      articles: arms.main.articleCount,
      categories: arms.main.categories,
      activeUntil: dateOf(arms.main.activeUntil),
    }),
  );

  route(
    app,
    'GET /rules',
    { summary: "The editors' rules, by id", operationId: 'getRules', reply: REPLIES.rules },
    () => ({
      rules: Object.fromEntries(
        arms.main.rules
          .entries()
          .map(([id, rule]) => [id, { ...rule, from: dateOf(rule.from), until: dateOf(rule.until) }]),
      ),
    }),
  );
  route(
    app,
    'PUT /rules/:id',
    { summary: 'Add or replace a rule', operationId: 'setRule', input: ruleSchema, reply: REPLIES.done },
    async ({ id, input }) => {
      const { rules } = arms.main;
      if (rules.size >= LIMITS.rules && !rules.has(id))
        throw new InputError(`There are ${LIMITS.rules} rules, which is the limit. Delete some.`);
      await service.setRule(id, input);
      return {};
    },
  );
  route(
    app,
    'DELETE /rules/:id',
    { summary: 'Delete a rule', operationId: 'deleteRule', reply: REPLIES.done },
    async ({ id }) => {
      await found('rule', id, () => arms.main.rules.has(id));
      await service.setRule(id, null);
      return {};
    },
  );
}
