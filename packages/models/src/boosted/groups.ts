import { SIGNAL_NAMES } from '../live/signals';
import { CONTENT_COLUMNS } from './content-signals';

const startingWith = (...prefixes: string[]): string[] =>
  SIGNAL_NAMES.filter((name) => prefixes.some((prefix) => name.startsWith(prefix)));

/** By group, the signals that need nothing from after training. */
const FIXED = {
  content: ['content.score'],
  similarity: [...CONTENT_COLUMNS.filter((name) => /^(similarity|words)/.test(name)), 'reader.sharesEntity'],
  categories: [
    'reader.categoryShare',
    'reader.subcategoryShare',
    'reader.recentCategoryShare',
    'reader.recentSubcategoryShare',
    'reader.inLastCategory',
  ],
  article: CONTENT_COLUMNS.filter((name) => name.startsWith('article')),
  age: ['since.published', 'since.seenInTraining'],
  context: ['reader.historyLength', 'reader.hasRead', ...startingWith('list.')],
};

/** By group, those that live feedback adds. */
const LIVE = {
  age: ['since.firstShown'],
  clicks: [
    'since.lastClicked',
    ...startingWith('clicks.', 'lift.', 'smoothedLift.', 'section.'),
    'clickRate.1h',
    'clickRate.6h',
    'clickRate.36h',
  ],
  exposures: ['since.lastShown', ...startingWith('exposures.', 'prominence.')],
  visits: [
    ...[
      'reader.timesShown',
      'reader.sinceShown',
      'reader.sinceVisit',
      'reader.sinceClick',
      'reader.justClicked',
    ],
    ...['reader.visitsSinceAppeared', 'reader.visitsSinceShown', 'appeared.afterVisit'],
  ],
  'co-clicks': ['coClicks.all', 'coClicks.next', 'coClicks.share'],
};

export const GROUPS = Object.keys({ ...FIXED, ...LIVE }) as (keyof typeof FIXED | keyof typeof LIVE)[];

/** These are the same for all of a list's candidates, or say enough as they are. */
const WITHOUT_RELATIVE =
  /^(list\.|since\.seenInTraining|reader\.(historyLength|hasRead|sinceVisit|sinceClick|justClicked|sharesEntity|inLastCategory|sinceShown|visitsSinceShown))/;

const WITH_RANK = /^(clicks|exposures|lift)\./;
/** A live model knows every article's age. */
const NOT_LIVE = 'since.seenInTraining';

/** One input of the trees: a signal as it is, less its mean over the list, or as the number of candidates that have more. */
export interface Feature {
  signal: string;
  group: string;
  form: 'value' | 'relative' | 'rank';
}

export type Purpose = 'ordering' | 'choosing';

/** Choosing scores many more candidates, so it has only the features that gained on validation data. */
const CHOOSING = {
  without: /^(list\.|smoothedLift|reader\.hasRead|section\.lift\.6h|lift\.12m)/,
  relative: /^((clicks|exposures)\.(12m|1h)|similarity\.mean|coClicks\.next|since\.lastClicked)/,
};

function formsOf(signal: string, purpose: Purpose): Feature['form'][] {
  if (purpose === 'choosing')
    return CHOOSING.without.test(signal)
      ? []
      : CHOOSING.relative.test(signal)
        ? ['value', 'relative']
        : ['value'];
  if (WITHOUT_RELATIVE.test(signal)) return ['value'];
  return WITH_RANK.test(signal) ? ['value', 'relative', 'rank'] : ['value', 'relative'];
}

export function featuresOf(purpose: Purpose, isLive: boolean, without: readonly string[]): Feature[] {
  return [...Object.entries(FIXED), ...(isLive ? Object.entries(LIVE) : [])]
    .filter(([group]) => !without.includes(group))
    .flatMap(([group, signals]) =>
      signals.flatMap((signal) => formsOf(signal, purpose).map((form) => ({ signal, group, form }))),
    )
    .filter(({ signal }) => !(isLive && signal === NOT_LIVE));
}
