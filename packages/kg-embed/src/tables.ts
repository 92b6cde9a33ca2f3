import { normalise, rowOf, zeroVectors, type Random, type Vectors } from '@newsloom/core';
import { checkFits, LaneTable, roundUp, type Struct, type Workspace } from '@newsloom/kernels';
import { DISTANCES, MODELS, type GraphSettings } from './settings';

/** A table's parameters. `extras` has, for each row, the vectors that its projection needs, one after another. */
export interface Parameters {
  vectors: Vectors;
  extras: Vectors;
}

const STATE_FLOATS = 8;

/** Rows as `assembly/embedding/translation.ts` lays them out: 1 + `extras` padded vectors, then Adagrad's state. */
class ParameterTable {
  readonly lanes: LaneTable;
  readonly parameters: number;
  private readonly width: number;

  constructor(
    workspace: Workspace,
    private readonly dimensions: number,
    readonly rows: number,
    private readonly extras: number,
    concurrency: { lanes: number; changesPerRound: number },
  ) {
    this.width = roundUp(dimensions, 8);
    this.parameters = this.width * (1 + extras);
    this.lanes = new LaneTable(workspace, {
      rows,
      parameters: this.parameters,
      stride: this.parameters + STATE_FLOATS,
      ...concurrency,
    });
  }

  /** Part 0 is the row's own vector. */
  part(row: number, part: number): Float32Array {
    return this.lanes.row(row, this.dimensions, part * this.width);
  }

  randomise(row: number, part: number, random: Random): void {
    normalise(random.fillUniform(this.part(row, part), 1));
  }

  async read(): Promise<Parameters> {
    const extras = zeroVectors(this.rows * this.extras, this.dimensions);
    for (let index = 0; index < extras.rows; index++) rowOf(extras, index).set(this.extra(index));
    return { vectors: await this.lanes.read(0, this.rows, this.dimensions), extras };
  }

  write({ vectors, extras }: Parameters): void {
    this.lanes.write(0, vectors);
    for (let index = 0; index < extras.rows; index++) this.extra(index).set(rowOf(extras, index));
  }

  private extra(index: number): Float32Array {
    return this.part(Math.floor(index / this.extras), 1 + (index % this.extras));
  }
}

export interface Tables {
  workspace: Workspace;
  entities: ParameterTable;
  relations: ParameterTable;
  struct: Struct<'TranslationModel'>;
}

export interface TableSizes {
  entities: number;
  relations: number;
  lanes: number;
  /** The maximum number of triples for one lane in one round. */
  triplesPerRound: number;
  negativesPerRound: number;
}

export function createTables(workspace: Workspace, settings: GraphSettings, sizes: TableSizes): Tables {
  const { model, dimensions, inverseRelations } = settings;
  const { lanes, triplesPerRound } = sizes;
  const relationExtras = { transe: 0, transh: 1, transr: dimensions, transd: 1 }[model];
  const entityExtras = model === 'transd' ? 1 : 0;
  const vectors = sizes.entities * (1 + entityExtras) + sizes.relations * (1 + relationExtras);
  checkFits('Learning entity vectors', 4 * vectors * dimensions, 'dimensions');
  const entities = new ParameterTable(workspace, dimensions, sizes.entities, entityExtras, {
    lanes,
    changesPerRound: 2 * triplesPerRound + sizes.negativesPerRound,
  });
  const relations = new ParameterTable(
    workspace,
    dimensions,
    sizes.relations * (inverseRelations ? 2 : 1),
    relationExtras,
    {
      lanes,
      changesPerRound: triplesPerRound,
    },
  );
  const struct = workspace.struct('TranslationModel', {
    entities: entities.lanes.struct,
    relations: relations.lanes.struct,
    dimensions,
    vectorBytes: 4 * roundUp(dimensions, 8),
    projection: MODELS[model],
    distance: DISTANCES[settings.distance],
    firstInverse: inverseRelations ? sizes.relations : 0,
  });
  return { workspace, entities, relations, struct };
}
