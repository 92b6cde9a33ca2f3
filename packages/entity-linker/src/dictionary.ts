import { tokensOf, type Token } from './tokens';

/** Where a name comes from, the weakest first. */
export enum Origin {
  /** The last word of a label, such as a surname. */
  LastWord,
  Alias,
  Label,
  Annotation,
}

export interface Name {
  words: number;
  origin: Origin;
  /** It is written with a capital somewhere, or only in capitals everywhere. */
  isProper: boolean;
  isAcronym: boolean;
  /** The weight of each entity that it can mean. */
  meanings: Map<string, number>;
  /** Their sum. */
  weight: number;
  /** How often the annotated texts have it, and have it as one of those entities. */
  seen: number;
  linked: number;
  /** How often sentences have it with a capital, and without. */
  capitalised: number;
  lower: number;
  /** Once all is counted: its likelihood wherever it stands, and its weightiest meanings first. */
  prior: number;
  likeliest: [id: string, weight: number][];
}

export interface Match {
  name: Name;
  /** The tokens from … to. */
  from: number;
  to: number;
}

const MAX_WORDS = 12;

interface Node {
  name: Name | undefined;
  next: Map<string, Node> | undefined;
}

/** Names, in a tree of their words. */
export class Dictionary {
  readonly names: Name[] = [];
  private readonly root: Node = { name: undefined, next: undefined };

  add(text: string, id: string, weight: number, origin: Origin): void {
    const tokens = tokensOf(text);
    if (tokens.length > 1 && /['’]s$/i.test(text) && origin === Origin.Annotation) tokens.pop();
    const keys = tokens.map(({ key }) => key);
    if (keys.length === 0 || keys.length > MAX_WORDS || /^(\d+|[a-z])$/.test(keys.join(''))) return;
    let node = this.root;
    for (const key of keys) {
      const next = (node.next ??= new Map());
      node = next.get(key) ?? { name: undefined, next: undefined };
      next.set(key, node);
    }
    const name = node.name ?? {
      words: keys.length,
      origin,
      isProper: false,
      isAcronym: true,
      meanings: new Map(),
      weight: 0,
      seen: 0,
      linked: 0,
      capitalised: 0,
      lower: 0,
      prior: 0,
      likeliest: [],
    };
    name.origin = Math.max(name.origin, origin);
    name.isProper ||= tokens.some(({ shape }) => shape !== 'lower');
    name.isAcronym &&= tokens.length === 1 && tokens[0].shape === 'capitals';
    name.meanings.set(id, (name.meanings.get(id) ?? 0) + weight);
    name.weight += weight;
    if (!node.name) this.names.push((node.name = name));
  }

  /** From left to right, the longest names that `accepts`. They do not overlap. */
  matches(tokens: Token[], accepts: (match: Match) => boolean): Match[] {
    const found: Match[] = [];
    for (let from = 0; from < tokens.length;) {
      let longest: Match | undefined;
      let node: Node | undefined = this.root;
      for (let to = from + 1; to <= tokens.length && (node = node.next?.get(tokens[to - 1].key)); to++) {
        const match = node.name && { name: node.name, from, to };
        if (match && accepts(match)) longest = match;
      }
      if (longest) found.push(longest);
      from = longest?.to ?? from + 1;
    }
    return found;
  }
}
