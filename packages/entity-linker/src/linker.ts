import {
  InputError,
  parseOptions,
  yieldToEventLoop,
  type Controls,
  type Graph,
  type Mention,
} from '@newsloom/core';
import { z } from 'zod';
import { Coherence } from './coherence';
import { Dictionary, Origin, type Match } from './dictionary';
import { contextFactor, isWhole, likelihoodOf, priorLikelihood, type Context } from './likelihood';
import { isSentenceCase, startsSentence, tokensOf } from './tokens';

export interface AnnotatedText {
  text: string;
  /** All of its entities, each with the words that name it there. */
  entities: readonly Mention[];
}

const iterableOf = <Item>(): z.ZodCustom<Iterable<Item>, Iterable<Item>> =>
  z.custom<Iterable<Item>>(
    (value) => Symbol.iterator in Object(value),
    'Expected an array or another iterable',
  );

/** The sources can be large, so only their outer type is checked. */
const linkerSources = z.strictObject({
  /** Each entity's label, then any aliases. */
  labels: iterableOf<readonly [id: string, names: readonly string[]]>().default([]),
  annotated: z.custom<readonly AnnotatedText[]>(Array.isArray, 'Expected an array').default([]),
  /** Gives each entity's popularity, and which entities are related. */
  graph: z.custom<Graph>((value) => 'offsets' in Object(value), 'Expected a graph').optional(),
  /** Texts like those to be linked. They show which names are also common words, which a Title Case Headline hides. */
  texts: iterableOf<string>().default([]),
  /** The minimum likelihood of a link. A lower one finds more links, and more wrong ones. */
  threshold: z.number().min(0).max(1).default(0.35),
});

export type LinkerSources = z.input<typeof linkerSources>;

export interface Link {
  id: string;
  /** As it stands in the text, from `start` to `end`. */
  text: string;
  start: number;
  end: number;
  likelihood: number;
}

/** An entity's weight under a name is its popularity times this. An annotation outweighs any popularity. */
const WEIGHTS = {
  [Origin.LastWord]: 0.1,
  [Origin.Alias]: 0.3,
  [Origin.Label]: 1,
  [Origin.Annotation]: 10_000,
};
const MAX_MEANINGS = 6;
/** A triple to another entity of the text makes a meaning this many times as likely. */
const COHERENCE_FACTOR = 30;
/** Coherence looks at this many names on each side. */
const NEARBY_NAMES = 8;

/** A less likely name is dropped before scoring, so that it cannot hide a shorter one. */
const MIN_CANDIDATE_LIKELIHOOD = 0.03;

function nearby<Item>(items: Item[], index: number): Item[] {
  return items.slice(Math.max(0, index - NEARBY_NAMES), index + NEARBY_NAMES + 1);
}

function contextOf(text: string): Context {
  const tokens = tokensOf(text);
  return { text, tokens, isSentence: isSentenceCase(tokens) };
}

const DEFERRED = Symbol();

/** Finds the entities that a text names. */
export class EntityLinker {
  private readonly dictionary: Dictionary = new Dictionary();
  private readonly coherence?: Coherence;
  private readonly threshold: number;

  /** The learning that is still to do, a step at a time. */
  private readonly steps: Generator<void>;

  constructor(sources: LinkerSources, token?: typeof DEFERRED) {
    const checked = parseOptions('', linkerSources, sources);
    this.threshold = checked.threshold;
    this.coherence = checked.graph && new Coherence(checked.graph);
    this.steps = this.learn(checked);
    if (token !== DEFERRED) while (!this.steps.next().done);
  }

  /** Like the constructor, but it lets the event loop run meanwhile. */
  static async create(sources: LinkerSources, controls?: Controls): Promise<EntityLinker> {
    const linker = new EntityLinker(sources, DEFERRED);
    for (let step = 0; !linker.steps.next().done; step++)
      if (step % 256 === 0) await yieldToEventLoop(controls);
    return linker;
  }

  /** In the order of the text. Where names overlap, the longest wins. */
  link(text: string): Link[] {
    const context = contextOf(text);
    const matches = this.dictionary.matches(
      context.tokens,
      (match) =>
        match.name.prior * contextFactor(context, match) >= MIN_CANDIDATE_LIKELIHOOD &&
        isWhole(context, match),
    );
    const ids = matches.map((_, index) => this.choose(matches, index));
    return matches.flatMap((match, index) => {
      const [id, { start }, { end }] = [ids[index], context.tokens[match.from], context.tokens[match.to - 1]];
      const likelihood = likelihoodOf(context, match, {
        prior: match.name.prior,
        factor: contextFactor(context, match),
        share: (match.name.meanings.get(id) ?? 0) / match.name.weight,
        coherence: Math.max(
          ...nearby(ids, index).map((other) =>
            other === id ? 0 : (this.coherence?.between(id, other) ?? 0),
          ),
        ),
      });
      return likelihood >= this.threshold
        ? [{ id, text: text.slice(start, end), start, end, likelihood }]
        : [];
    });
  }

  /** Each entity that `link` finds, once. */
  mentions(text: string): Mention[] {
    const forms = new Map<string, Set<string>>();
    for (const link of this.link(text)) forms.set(link.id, new Set(forms.get(link.id)).add(link.text));
    return Array.from(forms, ([id, names]) => ({ id, surfaceForms: [...names] }));
  }

  /** The likeliest entity of each longest name, however unlikely the name is to mean one. */
  spot(text: string): string[] {
    const context = contextOf(text);
    return this.dictionary
      .matches(context.tokens, (match) => isWhole(context, match))
      .map(({ name }) => name.likeliest[0][0]);
  }

  private *learn({ labels, annotated, texts }: z.output<typeof linkerSources>): Generator<void> {
    const { dictionary } = this;
    for (const [id, names] of labels) yield this.addLabels(id, [names].flat());
    for (const { entities } of annotated)
      for (const { id, surfaceForms } of entities)
        for (const form of surfaceForms)
          yield dictionary.add(form, id, WEIGHTS[Origin.Annotation], Origin.Annotation);
    for (const { text, entities } of annotated) yield this.count(text, entities);
    for (const text of texts) yield this.count(text);
    for (const name of dictionary.names) {
      name.likeliest = [...name.meanings].sort((left, right) => right[1] - left[1]).slice(0, MAX_MEANINGS);
      name.prior = priorLikelihood(name);
      yield;
    }
    if (dictionary.names.length === 0)
      throw new InputError('The linker has no names. Give it labels, or annotated texts with surface forms.');
  }

  private addLabels(id: string, [label, ...aliases]: string[]): void {
    if (label === undefined) return;
    const popularity = 1 + (this.coherence?.popularity(id) ?? 0);
    const add = (name: string, origin: Origin): void =>
      this.dictionary.add(name, id, popularity * WEIGHTS[origin], origin);
    add(label, Origin.Label);
    // "Springfield, Illinois" and "Up (film)" are written without what tells them apart.
    const [short] = label.replace(/^The (?=\S+ )/, '').split(/, | \(/);
    for (const alias of short === label ? aliases : [short, ...aliases]) add(alias, Origin.Alias);
    const last = /^(?:\p{Lu}\S* ){1,2}(\p{Lu}\p{Ll}\S+)$/u.exec(label)?.[1];
    if (last) add(last, Origin.LastWord);
  }

  /** Counts how each name is written, and given the text's entities, how often it is linked. */
  private count(text: string, entities?: AnnotatedText['entities']): void {
    const context = contextOf(text);
    const { tokens } = context;
    for (const match of this.dictionary.matches(tokens, (found) => isWhole(context, found))) {
      const { name, from, to } = match;
      if (tokens.slice(from, to).every(({ shape }) => shape === 'lower')) name.lower++;
      else if (context.isSentence && (name.words > 1 || !startsSentence(text, tokens, from)))
        name.capitalised++;
      if (!entities || contextFactor(context, match) < 1) continue;
      name.seen++;
      name.linked += Number(entities.some(({ id }) => name.meanings.has(id)));
    }
  }

  /** The meaning with the highest prior · 30^(its relatedness to the other names' meanings, by their priors). */
  private choose(matches: Match[], index: number): string {
    const meanings = matches[index].name.likeliest;
    const { coherence } = this;
    if (meanings.length === 1 || !coherence) return meanings[0][0];
    const nearbyMeanings = nearby(matches, index)
      .filter(({ name }) => name !== matches[index].name)
      .map(({ name }) => name.likeliest);
    const scores = meanings.map(([id, weight]) => {
      if (weight * COHERENCE_FACTOR ** nearbyMeanings.length < meanings[0][1]) return 0;
      const support = nearbyMeanings.map((others) =>
        Math.max(
          ...others.map(
            ([other, otherWeight]) => (coherence.between(id, other) * otherWeight) / others[0][1],
          ),
        ),
      );
      return weight * COHERENCE_FACTOR ** support.reduce((sum, part) => sum + part, 0);
    });
    return meanings[scores.indexOf(Math.max(...scores))][0];
  }
}
