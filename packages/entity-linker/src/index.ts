export { InputError } from '@newsloom/core';
export { linkCatalogue, linkerFor, linkerSourcesOf, type CatalogueOptions } from './catalogue';
export { buildGraph, type GraphOptions, type GraphReport } from './graph/build';
export { dumpSource } from './graph/dump';
export type { WikidataSource } from './graph/source';
export { sparqlSource, type SparqlOptions } from './graph/sparql';
export { EntityLinker, type AnnotatedText, type Link, type LinkerSources } from './linker';
