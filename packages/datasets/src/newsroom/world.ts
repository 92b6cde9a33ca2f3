import { GraphBuilder, type Graph, type IdIndex, type Random } from '@newsloom/core';

const SYLLABLES = [
  'bar',
  'cor',
  'dal',
  'fen',
  'gar',
  'hol',
  'kir',
  'lum',
  'mar',
  'nor',
  'pel',
  'ros',
  'sul',
  'tor',
  'vel',
  'wyn',
];
const FIRMS_PER_GROUP = 3;
const GROUPS_PER_TOWN = 4;
const FIRMS_PER_TOWN = FIRMS_PER_GROUP * GROUPS_PER_TOWN;
const TRAITS = { 'legal form': 6, 'founded in': 30, 'listed on': 10 };

/** A different invented word for each number. */
function inventedName(number: number, ending: string): string {
  const word =
    [...(number + 16).toString(16)].map((digit) => SYLLABLES[Number.parseInt(digit, 16)]).join('') + ending;
  return word[0].toUpperCase() + word.slice(1);
}

/** Invented firms, each owned by a group that is based in a town: a town is two hops from its firms. */
export class World {
  readonly firms: number;

  constructor(readonly towns: number) {
    this.firms = towns * FIRMS_PER_TOWN;
  }

  firmName(firm: number): string {
    return inventedName(firm, 'ix');
  }

  townName(town: number): string {
    return inventedName(town, 'wick');
  }

  townOf(firm: number): number {
    return Math.floor(firm / FIRMS_PER_TOWN);
  }

  /** Beside the planted path, each firm gets traits and `partners` partners that say nothing of anyone's taste. */
  graph(entityIndex: IdIndex, partners: number, random: Random): Graph {
    const graph = new GraphBuilder(entityIndex);
    for (let firm = 0; firm < this.firms; firm++) {
      const group = `${inventedName(Math.floor(firm / FIRMS_PER_GROUP), 'on')} Group`;
      graph.add(this.firmName(firm), 'owned by', group);
      if (firm % FIRMS_PER_GROUP === 0) graph.add(group, 'based in', this.townName(this.townOf(firm)));
      for (const [trait, values] of Object.entries(TRAITS))
        graph.add(this.firmName(firm), trait, `${trait} ${random.below(values)}`);
      for (let partner = 0; partner < partners; partner++)
        graph.add(this.firmName(firm), 'trades with', this.firmName(random.below(this.firms)));
    }
    return graph.build();
  }
}
