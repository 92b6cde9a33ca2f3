import { htmlEscape } from 'escape-goat';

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

export function table(header: string[], rows: Content[][], kind: 'numbers' | 'text' = 'numbers'): Html {
  const cells = rows.map(
    (row) =>
      html`<tr>
        ${row.map((cell) => html`<td>${cell}</td>`)}
      </tr>`,
  );
  return html`<div class="wide">
    <table class="${kind}">
      <tr>
        ${header.map((name) => html`<th>${name}</th>`)}
      </tr>
      ${cells}
    </table>
  </div>`;
}

const STYLE = new Html(`
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .6rem; text-align: left; vertical-align: top; border-bottom: 1px solid #8884; }
.numbers :is(th, td):not(:first-child) { text-align: right; white-space: nowrap; }
.wide { overflow-x: auto; }
svg { --plot-background: Canvas; }
`);

/** A whole page that needs no other file. */
export function page(title: string, body: Html): string {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}</title>
        <style>
          ${STYLE}
        </style>
      </head>
      <body>
        <h1>${title}</h1>
        ${body}
      </body>
    </html>`.text;
}
