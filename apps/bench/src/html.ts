import { htmlEscape } from 'escape-goat';
import { hash } from 'node:crypto';

/** Markup that is safe to embed. */
export class Html {
  constructor(readonly text: string) {}
}

type Content = Html | string | number | readonly Content[];

function render(content: Content): string {
  if (content instanceof Html) return content.text;
  return typeof content === 'object' ? content.map(render).join('') : htmlEscape(String(content));
}

/** A template whose values are escaped, unless they are markup themselves. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(strings.reduce((text, piece, index) => text + render(values[index - 1]) + piece));
}

const STYLE = new Html(`
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { line-height: 1.2; }
h2 { margin-top: 2.5rem; }
nav { display: flex; flex-wrap: wrap; gap: 0 1rem; }
table { border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .6rem; text-align: left; vertical-align: top; border-bottom: 1px solid #8884; }
th { overflow-wrap: normal; vertical-align: bottom; }
td.number, td.name { white-space: nowrap; }
.number { text-align: right; }
.prose { min-width: 14rem; }
.wide { overflow-x: auto; }
.wide svg { min-width: 44rem; }
.note, figcaption { font-size: .875rem; opacity: .8; }
.warning { border-left: 3px solid #d9730d; padding-left: .75rem; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 20rem), 1fr)); gap: 1rem; }
figure { margin: 0; max-width: 34rem; }
figure svg { width: 100%; }
summary { cursor: pointer; margin: .4rem 0; }
svg { --plot-background: Canvas; }
`);

/** A whole page that needs no other file. No script runs in it but `script`. */
export function page(title: string, body: Html, script?: string): string {
  const allowed = script ? `; script-src 'sha256-${hash('sha256', script, 'base64')}'` : '';
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src 'unsafe-inline'${allowed}"
        />
        <title>${title}</title>
        <style>
          ${STYLE}
        </style>
      </head>
      <body>
        <h1>${title}</h1>
        ${body}${new Html(script ? `<script>${script}</script>` : '')}
      </body>
    </html>`.text;
}
