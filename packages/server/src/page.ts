// The page at /. It keeps its clicks to itself and records nothing.
import { createHash } from 'node:crypto';

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.4 system-ui, sans-serif; }
body { max-width: 64rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
main { display: grid; grid-template-columns: 2fr 1fr; gap: 0 2rem; }
@media (max-width: 44rem) { main { grid-template-columns: 1fr; } }
h2 { font-size: 1.1rem; }
ol, ul { list-style: none; padding: 0; }
li { padding: .5rem 0; border-top: 1px solid #8884; }
li button { all: unset; cursor: pointer; color: LinkText; }
li button:is(:hover, :focus-visible) { text-decoration: underline; }
#recommended button { font-weight: 600; }
small { display: block; opacity: .75; }
[role=alert] { color: #d4380d; }
`;

const SCRIPT = `
const byId = (id) => document.getElementById(id);
let clicks = [];
let latest = 0;

function element(name, text) {
  return Object.assign(document.createElement(name), { textContent: text });
}

function item(article, onClick, notes = []) {
  const [row, button] = [element('li', ''), element('button', article.title)];
  button.onclick = () => { onClick(article); refresh(); };
  row.append(button, ...notes.filter(Boolean).map((note) => element('small', note)));
  return row;
}

async function recommend(query) {
  const headers = { 'content-type': 'application/json', authorization: 'Bearer ' + byId('key').value.trim() };
  const response = await fetch('recommend', { method: 'POST', headers, body: JSON.stringify(query) });
  if (response.status === 401) byId('login').hidden = false;
  const { articles, error } = await response.json();
  if (error) throw new Error(response.status === 401 ? 'Enter the API key.' : error);
  return articles;
}

async function refresh() {
  const turn = ++latest;
  const read = (article) => clicks.some(({ id }) => id === article.id) || clicks.push(article);
  const unread = (article) => (clicks = clicks.filter(({ id }) => id !== article.id));
  try {
    const [own, others] = await Promise.all([
      recommend({ history: clicks.map(({ id }) => id), explain: true, diversity: 0.5 }),
      recommend({ top: 30, diversity: 0.6 }),
    ]);
    if (turn !== latest) return;
    const rest = others.filter(({ id }) => ![...clicks, ...own].some((article) => article.id === id)).slice(0, 10);
    byId('recommended').replaceChildren(...own.map((article) => item(article, read, article.explanation.reasons)));
    byId('others').replaceChildren(...rest.map((article) => item(article, read, [article.category])));
    byId('read').replaceChildren(...clicks.map((article) => item(article, unread)));
    byId('hint').textContent = clicks.length ? 'Click one to take it back.' : 'Nothing yet.';
    byId('problem').textContent = '';
  } catch (error) {
    byId('problem').textContent = error.message;
  }
}

byId('key').onchange = refresh;
refresh();
`;

const hashOf = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

export const PAGE_POLICY = `default-src 'none'; connect-src 'self'; img-src data:; script-src ${hashOf(SCRIPT)}; style-src ${hashOf(STYLE)}; frame-ancestors 'none'`;

export const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>newsloom</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<h1>newsloom</h1>
<p>Click some headlines, and watch the recommendations and their reasons change. Nothing here is recorded.</p>
<label id="login" hidden>API key <input id="key" type="password" autocomplete="off"></label>
<p id="problem" role="alert"></p>
<main>
  <section><h2>Recommended for you</h2><ol id="recommended" aria-live="polite"></ol></section>
  <aside>
    <h2>You read</h2><small id="hint"></small><ul id="read"></ul>
    <h2>Other headlines</h2><ul id="others"></ul>
  </aside>
</main>
<script>${SCRIPT}</script>
</html>`;
