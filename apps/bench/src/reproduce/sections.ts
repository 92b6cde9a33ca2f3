import type { Inspection } from '@newsloom/datasets';
import { mean, type Row, type Statistics } from '@newsloom/evaluation';
import { sweepChart } from '../report/charts';
import type { Section } from '../report/sections';
import { count, fixed, pText, type Table } from '../report/table';
import { BOUNDS, TITLES } from '../report/tables';
import type { Finding } from './claims';
import { PAPER_BASELINES, PAPER_DATA } from './paper';
import { CONDITIONS, EXPERIMENTS, paperFigures, PRESETS, type Plan } from './plan';

const OTHER_DATA =
  "The paper's figures are from other data, its private Bing News logs, so compare directions and gaps, not levels.";
const SIZES = {
  readers: 'Readers',
  articles: 'Articles',
  impressions: 'Impressions',
  wordsPerTitle: 'Words per title',
  entitiesPerTitle: 'Entities per title',
  triples: 'Triples',
};

export interface Evidence {
  plan: Plan;
  rows: Row[];
  statistics: Statistics;
}

export function verdictTable(findings: Finding[]): Table {
  const cellOf = ({ verdict, comparisons }: Finding): string => {
    if (comparisons.length === 0) return `${verdict}: not run`;
    const isSmaller = comparisons.some(({ high, paperLead = -Infinity }) => high < paperLead);
    return isSmaller && verdict !== 'contradicts' ? `${verdict}; smaller than the paper's gap` : verdict;
  };
  return {
    id: 'claims',
    title: "What this data says of the paper's claims",
    header: ['Claim', 'In the paper', ...PRESETS],
    rows: findings
      .filter(({ preset }) => preset === PRESETS[0])
      .map(({ claim, where }) => [
        claim,
        where,
        ...findings.filter((finding) => finding.claim === claim).map(cellOf),
      ]),
    note: "The data supports a claim when each of its paired tests is significant in its favour, and contradicts it when any is significant against it, at 0.05 after Holm's correction over a preset's tests. A gap is smaller than the paper's when its 95% interval lies below it.",
  };
}

function testsTable(findings: Finding[]): Table {
  return {
    id: 'claim-tests',
    title: 'The tests behind each verdict',
    header: ['Claim', 'Model', 'Other model', 'Lead', ...BOUNDS, 'p', 'Paper (other data)'],
    rows: findings.flatMap(({ claim, comparisons }) =>
      comparisons.map(({ model, other, mean, low, high, pValue, paperLead }) => [
        ...[claim, model, other],
        ...[mean, low, high].map((value) => fixed(value, 4)),
        pText(pValue),
        fixed(paperLead),
      ]),
    ),
  };
}

function sizeTable(inspection: Inspection): Table {
  const sizes = Object.entries(SIZES) as [keyof typeof SIZES, string][];
  return {
    id: 'table-1',
    title: 'Table 1: the data',
    header: ['What', 'This data', 'Paper (other data)'],
    rows: sizes.map(([key, label]) => [
      label,
      ...[inspection, PAPER_DATA].map((data) => count(Number(data[key].toFixed(2)))),
    ]),
  };
}

async function scoreTable(
  { rows, statistics }: Evidence,
  { id, title }: Pick<Table, 'id' | 'title'>,
  header: string[],
  entries: { cells: string[]; name: string; key: string }[],
): Promise<Table> {
  const hasPaper = id.startsWith('table');
  const table: Table = {
    id,
    title,
    header: [
      ...header,
      TITLES[statistics.lead],
      ...BOUNDS,
      'ACC',
      ...(hasPaper ? ['Paper AUC (other data)', 'Paper ACC (other data)'] : []),
    ],
    rows: [],
    note: hasPaper ? OTHER_DATA : undefined,
  };
  for (const { cells, name, key } of entries) {
    const runs = rows.find((row) => row.name === name)?.runs;
    const interval = runs && (await statistics.interval(name));
    const paper = hasPaper ? [paperFigures(key).auc, paperFigures(key).acc] : [];
    const figures = [
      interval?.mean,
      interval?.low,
      interval?.high,
      runs && mean(runs.map(({ test }) => test.acc)),
      ...paper,
    ];
    table.rows.push([...cells, ...figures.map((value) => fixed(value))]);
  }
  return table;
}

async function experimentSection(
  evidence: Evidence,
  experiment: keyof typeof EXPERIMENTS,
  id: string,
  title: string,
  axis?: string,
): Promise<Section> {
  const entries = PRESETS.flatMap((preset) =>
    Object.keys(EXPERIMENTS[experiment]).map((key) => ({
      cells: [preset, CONDITIONS[key].label],
      name: evidence.plan.nameOf(preset, key),
      key,
    })),
  );
  const table = await scoreTable(evidence, { id, title }, ['Preset', axis ?? 'Variant'], entries);
  const charts = PRESETS.flatMap((preset) => {
    const points = table.rows
      .filter(([name, , score]) => name === preset && score !== 'n/a')
      .map(([, x, ...figures]) => ({
        x,
        mean: Number(figures[0]),
        low: Number(figures[1]),
        high: Number(figures[2]),
      }));
    return axis && points.length > 1 ? sweepChart(preset, [axis, table.header[2]], points) : [];
  });
  return { title, charts, tables: [table] };
}

export async function paperSections(
  evidence: Evidence,
  findings: Finding[],
  inspection: Inspection,
): Promise<Section[]> {
  const models = [
    ...Object.keys(PAPER_BASELINES).map((name) => ({ cells: [name], name, key: name })),
    ...PRESETS.map((name) => ({ cells: [name], name, key: 'whole' })),
  ];
  const compared = await scoreTable(
    evidence,
    { id: 'table-2', title: 'Table 2: the models' },
    ['Model'],
    models,
  );
  return [
    { title: "The paper's claims", tables: [verdictTable(findings)], folded: [testsTable(findings)] },
    ...[sizeTable(inspection), compared].map((table) => ({ title: table.title, tables: [table] })),
    await experimentSection(evidence, 'hops', 'table-3', 'Table 3: hops', 'Hops'),
    await experimentSection(evidence, 'attention', 'table-4', 'Table 4: attention'),
    {
      ...(await experimentSection(evidence, 'dimensions', 'figure-4a', 'Figure 4a: entity dimensions', 'd')),
      text: 'The paper, on other data, finds the best at 64.',
    },
    {
      ...(await experimentSection(evidence, 'graphLoss', 'figure-4b', 'Figure 4b: graph loss', 'λ₂')),
      text: 'The paper, on other data, finds the best at 0.01.',
    },
    await experimentSection(evidence, 'ablations', 'ablations', 'Ablations'),
  ];
}
