import type { Variant } from '@newsloom/evaluation';
import { settingsOf, type NeuralOverrides, type PresetName } from '@newsloom/models';
import type { Config } from '../config';
import { PAPER_ATTENTION, PAPER_BASELINES, PAPER_HOPS, PAPER_NRTEH, type Figures } from './paper';

export const PRESETS = ['nrteh-paper', 'nrteh'] as const;
export type Preset = (typeof PRESETS)[number];

/** One setting of an experiment. */
export interface Condition {
  label: string;
  changes: NeuralOverrides;
  paper?: Figures;
  needsGraph?: boolean;
}

const [DIMENSIONS, GRAPH_LOSS_WEIGHTS] = [
  [2, 4, 8, 16, 32, 64, 128],
  [0, 0.001, 0.01, 0.1, 1],
];

function keyed<Value>(
  key: string,
  values: Value[],
  conditionOf: (value: Value, index: number) => Omit<Condition, 'label'>,
): Record<string, Condition> {
  return Object.fromEntries(
    values.map((value, index) => [
      `${key}=${value}`,
      { label: String(value), needsGraph: true, ...conditionOf(value, index) },
    ]),
  );
}

function attention(label: string, paper: Figures, topics: boolean, graph: boolean): Condition {
  return {
    label,
    paper,
    needsGraph: true,
    changes: { userEncoder: { attention: topics, graphAttention: graph } },
  };
}

function explicitTopics(has: boolean): NeuralOverrides {
  return { newsEncoder: { explicitTopics: has }, textEmbedder: { categories: has } };
}

/** Each experiment's conditions, by the name that they add to a preset's. */
export const EXPERIMENTS = {
  hops: keyed('hops', [1, 2, 3, 4, 5], (hops, index) => ({
    changes: { userEncoder: { hops } },
    paper: { auc: PAPER_HOPS[index] },
  })),
  attention: {
    'attention=none': attention('Without attention', PAPER_ATTENTION.none, false, false),
    'attention=self': attention('With self-attention', PAPER_ATTENTION.self, true, false),
    'attention=graph': attention('With graph attention', PAPER_ATTENTION.graph, false, true),
    'attention=both': attention('Both', PAPER_ATTENTION.both, true, true),
  },
  dimensions: keyed('d', DIMENSIONS, (dimensions) => ({ changes: { graphEmbedder: { dimensions } } })),
  graphLoss: keyed('lambda2', GRAPH_LOSS_WEIGHTS, (graphLossWeight) => ({
    changes: { userEncoder: { graphLossWeight } },
  })),
  ablations: {
    whole: { label: 'The preset', changes: {} },
    'latent=off': {
      label: 'Without latent topics',
      changes: { features: { topics: { mixture: 0, ownVector: 1 } } },
    },
    'latent=added': {
      label: "Latent topics and the title's own vector",
      changes: { features: { topics: { ownVector: 1 } } },
    },
    'explicit=off': { label: 'Without explicit topics', changes: explicitTopics(false) },
    'explicit=on': { label: 'With explicit topics', changes: explicitTopics(true) },
    'graph=off': {
      label: 'Without the graph',
      needsGraph: true,
      changes: { newsEncoder: { entities: false }, userEncoder: { hops: 0 } },
    },
    'lstm=on': { label: 'With the LSTM', changes: { userEncoder: { lstm: true } } },
  },
} satisfies Record<string, Record<string, Condition>>;

export const CONDITIONS: Record<string, Condition> = Object.assign({}, ...Object.values(EXPERIMENTS));

/** The models of the paper's experiments. A condition that changes nothing in a preset is that preset's own run. */
export class Plan {
  readonly variants: (Variant & Pick<Condition, 'needsGraph'>)[] = [];

  constructor(private readonly config: Config) {
    for (const model of [...PRESETS, ...Object.keys(PAPER_BASELINES)] as PresetName[])
      this.variants.push({ ...this.variant(model, model), isOptional: true });
    for (const preset of PRESETS) {
      for (const [key, { changes, needsGraph }] of Object.entries(CONDITIONS))
        if (this.nameOf(preset, key) !== preset)
          this.variants.push({ ...this.variant(this.nameOf(preset, key), preset, changes), needsGraph });
    }
  }

  /** `key` is a condition's, or a baseline's name. */
  nameOf(preset: Preset, key: string): string {
    if (key in PAPER_BASELINES) return key;
    const [original, changed] = [{}, CONDITIONS[key].changes].map((changes) =>
      JSON.stringify(this.variant(key, preset, changes).settings),
    );
    return original === changed ? preset : `${preset}+${key}`;
  }

  private variant(name: string, model: PresetName, changes: NeuralOverrides = {}): Variant {
    const { shared, parts } = this.config;
    return { name, model, parts, settings: settingsOf(model, [shared, changes], parts) };
  }
}

export function paperFigures(key: string): Figures {
  const table2: Record<string, Figures> = { ...PAPER_BASELINES, whole: PAPER_NRTEH };
  return table2[key] ?? CONDITIONS[key].paper ?? {};
}
