// How likely some words that spell a name are to mean it. The figures come from annotated MIND titles.
import { Origin, type Match, type Name } from './dictionary';
import { startsSentence, type Token } from './tokens';

export interface Context {
  text: string;
  tokens: Token[];
  isSentence: boolean;
}

/** Before any annotation is counted, by origin: for one word, and for several. */
const INITIAL_LIKELIHOOD: Record<Origin, number[]> = {
  [Origin.LastWord]: [0.5, 0],
  [Origin.Alias]: [0.55, 0.8],
  [Origin.Label]: [0.75, 0.9],
  [Origin.Annotation]: [0.5, 0.8],
};
/** That guess counts as this many annotated occurrences. */
const GUESS_WEIGHT = 1;
const IN_LONGER_NAME = 0.6;
const IN_LOWER_CASE = 0.3;

/** Words of two sentences, or the Don of "Don't", are no name. */
export function isWhole({ text, tokens }: Context, { from, to }: Match): boolean {
  const joins = (index: number): boolean =>
    index > 0 &&
    index < tokens.length &&
    tokens[index].start === tokens[index - 1].end + 1 &&
    "'’".includes(text[tokens[index - 1].end]);
  if (joins(from) || (joins(to) && tokens[to].key !== 's')) return false;
  return to - from === 1 || !/[!?;|]|[a-z]{4}\. /.test(text.slice(tokens[from].start, tokens[to - 1].end));
}

function topShare({ meanings, weight }: Name): number {
  return [...meanings.values()].reduce((top, value) => Math.max(top, value)) / weight;
}

/** The likelihood that a name means an entity, regardless of context. Its occurrences must be counted first. */
export function priorLikelihood(name: Name): number {
  const { origin, words, capitalised, lower, seen, linked } = name;
  const asName = name.isAcronym ? 1 : (capitalised + (name.isProper ? 1 : 0)) / (capitalised + lower + 1);
  const guess =
    INITIAL_LIKELIHOOD[name.isAcronym && origin === Origin.Alias ? Origin.Label : origin][
      Math.min(1, words - 1)
    ] *
    asName *
    (origin === Origin.LastWord ? topShare(name) : 1);
  return (linked + GUESS_WEIGHT * guess) / (seen + GUESS_WEIGHT);
}

/** The factor by which a match's context changes that prior. */
export function contextFactor({ text, tokens, isSentence }: Context, { name, from, to }: Match): number {
  if (name.isAcronym && tokens[from].shape !== 'capitals')
    return tokens[from].shape === 'lower' || name.lower > 0 || tokens[from].key.length < 4 ? 0 : 1;
  if (!isSentence) return 1;
  if (name.isProper && tokens.slice(from, to).every(({ shape }) => shape === 'lower')) return IN_LOWER_CASE;
  const continues = (index: number, gap: number): boolean =>
    tokens[index]?.shape === 'capitalised' &&
    text.slice(tokens[gap - 1].end, tokens[gap].start) === ' ' &&
    !startsSentence(text, tokens, index);
  return name.words === 1 &&
    name.origin !== Origin.Annotation &&
    (continues(from - 1, from) || continues(to, to))
    ? IN_LONGER_NAME
    : 1;
}

/** What is known of a match once its entity is chosen. */
export interface Evidence {
  /** The name's prior likelihood, and this place's factor. */
  prior: number;
  factor: number;
  /** The entity's share of the name's weight, and its relatedness to the text's other entities. */
  share: number;
  coherence: number;
}

/** The weights were fitted by logistic regression, on dictionaries with and without annotations. */
export function likelihoodOf(
  { tokens, isSentence }: Context,
  { name, from, to }: Match,
  evidence: Evidence,
): number {
  const hasCapital = (index: number): number =>
    Number(isSentence && index > 0 && index < tokens.length && tokens[index].shape !== 'lower');
  const length = Math.max(name.isAcronym ? 5 : 3, tokens[to - 1].end - tokens[from].start);
  const asCommonWord = name.lower / (name.lower + name.capitalised + 1);
  const logit =
    -9.3 +
    3.29 * evidence.prior +
    3.49 * evidence.factor +
    2.06 * evidence.share +
    0.88 * evidence.coherence +
    0.83 * Math.log(length) +
    Number(isSentence) -
    1.63 * asCommonWord -
    1.67 * Number(tokens[from].shape === 'lower') -
    0.76 * (hasCapital(from - 1) + hasCapital(to));
  return 1 / (1 + Math.exp(-logit));
}
