import type { FastifyDynamicSwaggerOptions } from '@fastify/swagger';
import { z } from 'zod';
import { version } from '../package.json';

function toJson(schema: unknown): object | undefined {
  return schema instanceof z.ZodType
    ? z.toJSONSchema(schema, {
        io: 'input',
        target: 'openapi-3.0',
        unrepresentable: 'any',
        override: ({ zodSchema, jsonSchema }) =>
          void (
            zodSchema instanceof z.ZodDate &&
            Object.assign(jsonSchema, { type: 'string', format: 'date-time' })
          ),
      })
    : undefined;
}

export function openApiOptions(hasKey: boolean): FastifyDynamicSwaggerOptions {
  return {
    openapi: {
      info: { title: 'newsloom', description: 'News recommendations from a trained model', version },
      ...(hasKey && {
        components: { securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } } },
        security: [{ apiKey: [] }],
      }),
    },
    transform: ({ url, schema: { body, params, querystring, response, ...rest } = {} }) => ({
      url,
      schema: {
        ...rest,
        body: toJson(body),
        params: toJson(params),
        querystring: toJson(querystring),
        response: response
          ? Object.fromEntries(Object.entries(response).map(([status, own]) => [status, toJson(own)]))
          : undefined,
      },
    }),
  };
}
