import { InputError, quote, readWholeText, parseOptions } from '@newsloom/core';
import { COLUMN_ROLES, DATE_ORDERS, type ReadOptions } from '@newsloom/datasets';
import { prefixErrors, searchSchema, settingsSchema, type ModelDefinition } from '@newsloom/evaluation';
import { Registry, type NeuralOverrides, type Parts } from '@newsloom/models';
import { registerGradients } from '@newsloom/tfjs-backend';
import { resolve as resolveModule } from 'import-meta-resolve';
import { dirname, isAbsolute, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { z } from 'zod';
import { MAX_SEEDS } from './options';

const columns = (roles: string[]): z.ZodOptional<z.ZodObject> =>
  z.strictObject(Object.fromEntries(roles.map((role) => [role, z.string().optional()]))).optional();
const dataSchema = z.strictObject({
  articles: columns(COLUMN_ROLES.articles),
  events: columns(COLUMN_ROLES.events),
  clickValues: z.array(z.coerce.string()).optional(),
  dateOrder: z.enum(DATE_ORDERS).optional(),
  undatedAreOlder: z.boolean().optional(),
  language: z.string().toLowerCase().optional(),
});
const configSchema = z.strictObject({
  ...settingsSchema.shape,
  data: dataSchema.prefault({}),
  seeds: z.int().min(1).max(MAX_SEEDS).optional(),
  modules: z.array(z.string()).default([]),
  models: z
    .record(z.string(), z.looseObject({ preset: z.string(), search: searchSchema.optional() }))
    .default({}),
});

export interface Config {
  data: ReadOptions;
  /** Settings for every neural model. */
  shared: NeuralOverrides;
  /** Named variants: a model, and its settings. */
  models: Record<string, ModelDefinition>;
  seeds?: number;
  parts: Parts[];
  /** The files of `parts`. */
  modules: string[];
  /** Every path among the settings. */
  files: string[];
}

/** Imports a file or a package, resolved from the config file's folder. */
async function loadParts(name: string, config: string): Promise<{ parts: Parts; file: string }> {
  let exported: Parts & { default?: Parts };
  let file: string;
  try {
    const specifier = isAbsolute(name) ? pathToFileURL(name).href : name;
    const url = resolveModule(specifier, pathToFileURL(config).href);
    [exported, file] = [await import(url), fileURLToPath(url)];
  } catch (error) {
    const hint = /^[^./].*\.[cm]?[jt]s$/.test(name) ? ` A file's path starts with ./` : '';
    throw new InputError(
      `${config}: the module ${quote(name)} did not load. ${(error as Error).message}${hint}`,
    );
  }
  // A module that loads all of TensorFlow.js puts the stock gradients back.
  registerGradients();
  return { parts: { ...exported.default, ...exported }, file };
}

export async function readConfig(path: string | undefined): Promise<Config> {
  if (path === undefined) return { data: {}, shared: {}, models: {}, parts: [], modules: [], files: [] };
  const text = await readWholeText(path);
  const files: string[] = [];
  const resolvePaths = (key: string, value: unknown): unknown => {
    if (!/(^|\.)path$/.test(key)) return value;
    // A search lists several paths.
    if (Array.isArray(value)) return value.map((item) => resolvePaths(key, item));
    return typeof value === 'string' ? files[files.push(resolve(dirname(path), value)) - 1] : value;
  };
  const {
    data,
    modules: names,
    models,
    seeds,
    ...shared
  } = prefixErrors(path, () => parseOptions('', configSchema, JSON.parse(text, resolvePaths)));
  const config: Config = { data, shared, models, seeds, parts: [], modules: [], files };
  for (const name of names) {
    const { parts, file } = await loadParts(name, path);
    config.parts.push(parts);
    config.modules.push(file);
    prefixErrors(`${path}: ${name}`, () => new Registry(config.parts));
  }
  return config;
}
