import { detached, GraphBuilder, wikidataId, type IdIndex } from '@newsloom/core';
import { unescape } from 'node:querystring';

interface Term {
  termType: string;
  value: string;
  language?: string;
}

export type Quad = Record<'subject' | 'predicate' | 'object', Term>;

const LABEL = /(^|[#/])(label|prefLabel|name)$/;
const ALIAS = /(^|[#/])(altLabel|alternateName|hiddenLabel)$/;
const SKOS_XL = /^http:\/\/www\.w3\.org\/2008\/05\/skos-xl#/;
const IRI = /^(https?:\/\/|urn:)\S+$/;
/** A Wikidata dump also has statement nodes, references and site links. */
const WIKIDATA_EXTRA = /^https?:\/\/(www\.wikidata\.org|wikiba\.se)\//;

/** Gathers the triples and the names from all of a data set's files. */
export class KnowledgeBuilder {
  readonly graph: GraphBuilder;
  private readonly names: Map<string, string[]> = new Map();
  /** Used for what has no name in the chosen language. */
  private readonly otherNames: Map<string, string[]> = new Map();
  /** In SKOS-XL, a concept links to a node that has the text. By node: those links, and the text. */
  private readonly labelNodes: Map<string, { links: Quad[]; text?: Term }> = new Map();
  private usesLocalNames?: boolean;

  constructor(
    private readonly entityIndex: IdIndex,
    private readonly language: string,
  ) {
    this.graph = new GraphBuilder(entityIndex);
  }

  addName(id: string, name: string, isLabel: boolean, names: Map<string, string[]> = this.names): void {
    const own = names.get(id);
    if (name === '' || own?.includes(name)) return;
    if (!own) names.set(detached(id), [detached(name)]);
    else own[isLabel ? 'unshift' : 'push'](detached(name));
  }

  /** `hasPlainLinks` where nothing marks a text that is an IRI as a link. */
  addQuad({ subject, predicate, object }: Quad, hasPlainLinks: boolean = false): void {
    if (SKOS_XL.test(predicate.value) || SKOS_XL.test(object.value))
      return this.addLabelPart({ subject, predicate, object });
    const isLabel = LABEL.test(predicate.value);
    if (object.termType === 'Literal' && (isLabel || ALIAS.test(predicate.value))) {
      const language = object.language?.toLowerCase() ?? '';
      const isChosen =
        ['', 'mul', this.language].includes(language) || language.startsWith(`${this.language}-`);
      if (isChosen || !this.otherNames.has(this.idOf(subject)))
        this.addName(
          this.idOf(subject),
          object.value.trim(),
          isLabel,
          isChosen ? this.names : this.otherNames,
        );
    } else if (object.termType !== 'Literal' || (hasPlainLinks && IRI.test(object.value))) {
      const isExtra = [subject, predicate, object].some(
        ({ value }) => WIKIDATA_EXTRA.test(value) && !wikidataId(value),
      );
      if (!isExtra) this.graph.add(this.idOf(subject), this.idOf(predicate), this.idOf(object));
    }
  }

  namesOf(id: string): string[] {
    return this.names.get(id) ?? this.otherNames.get(id) ?? [];
  }

  labels(): Map<string, string[]> | undefined {
    const all = new Map([...this.otherNames, ...this.names]);
    return all.size > 0 ? all : undefined;
  }

  /** The links and the text may come in any order. */
  private addLabelPart(quad: Quad): void {
    const name = quad.predicate.value.replace(SKOS_XL, '');
    const isText = name === 'literalForm';
    if (!isText && !LABEL.test(name) && !ALIAS.test(name)) return;
    const node = this.labelNodes.getOrInsertComputed(quad[isText ? 'subject' : 'object'].value, () => ({
      links: [],
    }));
    if (isText) node.text = quad.object;
    else node.links.push({ ...quad, predicate: { termType: 'NamedNode', value: name } });
    const { links, text } = node;
    if (text) for (const link of links.splice(0)) this.addQuad({ ...link, object: text });
  }

  /** Where the articles name entities by plain ids, an IRI's last part is its id. */
  private idOf({ value }: Term): string {
    this.usesLocalNames ??= this.entityIndex.size > 0 && !this.entityIndex.ids.some((id) => IRI.test(id));
    const id = wikidataId(value) ?? (this.usesLocalNames ? localName(value) : value);
    return this.entityIndex.ids[this.entityIndex.indexOf(id)] ?? detached(id);
  }
}

function localName(iri: string): string {
  const name =
    iri.slice(
      Math.max(
        iri.lastIndexOf('/'),
        iri.lastIndexOf('#'),
        iri.startsWith('urn:') ? iri.lastIndexOf(':') : -1,
      ) + 1,
    ) || iri;
  return name.includes('%') ? unescape(name) : name;
}
