import { mean, SIGNIFICANCE, type Comparison, type Row, type Statistics } from '@newsloom/evaluation';
import { PAPER_BASELINES } from './paper';
import { EXPERIMENTS, paperFigures, type Plan, type Preset } from './plan';

/** Says that a `better` condition scores above each of `than`. If there are several, the best on validation is tested. */
interface Claim {
  claim: string;
  where: string;
  better: string[];
  than: string[];
  metric?: 'acc';
}

export type Verdict = 'supports' | 'contradicts' | 'cannot tell';

export interface Finding extends Pick<Claim, 'claim' | 'where'> {
  preset: Preset;
  verdict: Verdict;
  /** Empty where the data lacks what the claim is about. */
  comparisons: (Comparison & { paperLead?: number })[];
}

const claim = (where: string, text: string, better: string | string[], ...than: string[]): Claim => ({
  claim: text,
  where,
  better: [better].flat(),
  than,
});

const CLAIMS: Claim[] = [
  ...Object.keys(PAPER_BASELINES).flatMap((baseline): Claim[] => [
    claim('Table 2', `NRTEH beats ${baseline} in AUC`, 'whole', baseline),
    { ...claim('Table 2', `NRTEH beats ${baseline} in ACC`, 'whole', baseline), metric: 'acc' },
  ]),
  claim('Table 3', 'Two or three hops are best', ['hops=2', 'hops=3'], 'hops=1', 'hops=4', 'hops=5'),
  claim('Table 4', 'Self-attention helps', 'attention=self', 'attention=none'),
  claim('Table 4', 'Graph attention helps', 'attention=graph', 'attention=none'),
  claim(
    'Table 4',
    'Both kinds of attention are best',
    'attention=both',
    'attention=none',
    'attention=self',
    'attention=graph',
  ),
  claim('Figure 4', 'AUC rises from d = 2 to 64', 'd=64', 'd=2'),
  claim('Figure 4', 'AUC falls after d = 64', 'd=64', 'd=128'),
  claim(
    'Figure 4',
    'λ₂ = 0.01 is best',
    'lambda2=0.01',
    ...Object.keys(EXPERIMENTS.graphLoss).filter((key) => key !== 'lambda2=0.01'),
  ),
  claim('Section 7', 'Latent topics help', 'latent=added', 'latent=off'),
  claim('Section 7', 'Explicit topics help', 'explicit=on', 'explicit=off'),
  claim('Section 7', 'The graph helps', 'whole', 'graph=off'),
  claim('Section 5.2.1', 'The LSTM helps', 'lstm=on', 'whole'),
];

export function verdictOf(comparisons: Pick<Comparison, 'mean' | 'pValue'>[]): Verdict {
  const signs = comparisons.map(({ mean, pValue }) => (pValue < SIGNIFICANCE ? Math.sign(mean) : 0));
  if (signs.includes(-1)) return 'contradicts';
  return signs.length > 0 && signs.every((sign) => sign === 1) ? 'supports' : 'cannot tell';
}

/** Tests every claim for one preset. The p-values of all its tests are corrected together. */
export async function testClaims(
  preset: Preset,
  plan: Plan,
  rows: Row[],
  statistics: Statistics,
): Promise<Finding[]> {
  const rowOf = (key: string): Row | undefined => rows.find(({ name }) => name === plan.nameOf(preset, key));
  const validationOf = (key: string): number =>
    mean(rowOf(key)?.runs.map(({ validation }) => validation.auc) ?? []);
  const pairs = CLAIMS.map(({ better, than, metric }) => {
    if (![...better, ...than].every(rowOf)) return [];
    const [best] = better.toSorted((left, right) => validationOf(right) - validationOf(left));
    return than.map((key) => {
      const [ahead, behind] = [best, key].map((side) => paperFigures(side)[metric ?? 'auc']);
      const paperLead = ahead === undefined || behind === undefined ? undefined : ahead - behind;
      return { model: plan.nameOf(preset, best), other: plan.nameOf(preset, key), metric, paperLead };
    });
  });
  const tested = await statistics.compare(pairs.flat());
  return CLAIMS.map(({ claim, where }, index) => {
    const comparisons = tested
      .splice(0, pairs[index].length)
      .map((comparison, pair) => ({ ...comparison, paperLead: pairs[index][pair].paperLead }));
    return { claim, where, preset, verdict: verdictOf(comparisons), comparisons };
  });
}
