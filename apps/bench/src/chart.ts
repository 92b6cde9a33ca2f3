import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { Html } from './html';

/** A finished SVG, so that a page needs no script. */
export function draw(options: Plot.PlotOptions): Html {
  return new Html(Plot.plot({ ...options, document: parseHTML('<html></html>').document }).outerHTML);
}
