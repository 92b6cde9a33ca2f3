import { InputError } from '@newsloom/core';
import { inspectDataset, type Inspection } from '@newsloom/datasets';
import { prefixErrors } from '@newsloom/evaluation';
import { readConfig } from '../config';
import { runFromArguments } from '../experiment';
import type { ExperimentOptions } from '../options';
import { publish } from '../report/publish';
import { testClaims, type Finding } from './claims';
import { PAPER_BASELINES } from './paper';
import { Plan, PRESETS } from './plan';
import { paperSections, verdictTable } from './sections';

/** As many as the paper has. */
const DEFAULT_SEEDS = 10;

export async function reproduce(options: ExperimentOptions): Promise<void> {
  const config = await readConfig(options.config);
  if (Object.keys(config.models).length > 0)
    throw new InputError(
      `${options.config}: reproduce runs the paper's models. Use bench for those under "models".`,
    );
  const plan = prefixErrors(`${options.config}`, () => new Plan(config));
  const seeds = options.seeds ?? config.seeds ?? DEFAULT_SEEDS;
  let inspection: Inspection;
  const experiment = await runFromArguments(
    'reproduce',
    { ...options, seeds },
    config,
    ({ dataset, split }) => {
      inspection = inspectDataset(dataset, split);
      const hasGraph = inspection.coverage.graph > 0;
      if (!hasGraph)
        dataset.notes.push(
          "No triple starts at a title's entity, so the experiments on the graph are not run.",
        );
      return plan.variants.filter(({ needsGraph }) => hasGraph || !needsGraph);
    },
  );
  const { rows } = experiment;
  await publish('reproduce', experiment, options, async (statistics) => {
    const claims: Finding[] = [];
    for (const preset of PRESETS) claims.push(...(await testClaims(preset, plan, rows, statistics)));
    return {
      featured: [...PRESETS, ...Object.keys(PAPER_BASELINES)],
      sections: await paperSections({ plan, rows, statistics }, claims, inspection),
      printed: [verdictTable(claims)],
      results: { claims },
    };
  });
}
