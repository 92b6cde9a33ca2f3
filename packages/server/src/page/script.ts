export const SCRIPT = `
const SECTIONS = 12;
const QUIET_MILLISECONDS = 3600000;
const byId = (id) => document.getElementById(id);
const view = { clicks: [], section: undefined, text: '', stories: [] };
let turn = 0;
let isBusy = false;

function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** The second click of a double click would land on whatever has taken the first one's place. */
function once(action) {
  return (event) => event.detail > 1 || isBusy || action(event);
}

async function call(path, query) {
  const key = byId('key').value.trim();
  const needsKey = Object.assign(new Error(key ? 'That is not the API key. Try again.' : 'This service needs its API key.'), { needsKey: true });
  if (/[^!-~]/.test(key)) throw needsKey;
  const headers = { authorization: 'Bearer ' + key, ...(query && { 'content-type': 'application/json' }) };
  const request = { method: query ? 'POST' : 'GET', headers, body: JSON.stringify(query), signal: AbortSignal.timeout(15000) };
  const response = await fetch(path, request).catch(() => undefined);
  if (response?.status === 401) throw needsKey;
  const reply = await response?.json().catch(() => undefined);
  if (!reply) throw new Error('The service does not answer. Is it running?');
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

function story(article) {
  const read = () => change({ clicks: [...view.clicks.filter(({ id }) => id !== article.id), article], text: '' });
  const image = article.image && element('img', { src: article.image, alt: '', loading: 'lazy', onerror: () => image.remove() });
  const section = article.category && element('span', { className: 'section' }, article.category);
  const reasons = (article.explanation?.reasons ?? []).slice(0, 2).map((reason) => element('small', {}, reason));
  return element('li', {}, image, section, element('button', { className: 'headline', onclick: once(read) }, article.title), ...reasons);
}

function readItem(article) {
  const onclick = once(() => change({ clicks: view.clicks.filter((other) => other !== article) }));
  return element('li', {}, element('span', {}, article.title), element('button', { ariaLabel: 'Undo: ' + article.title, onclick }, 'Undo'));
}

function sectionButton(section) {
  return element('button', { ariaPressed: String(section === view.section), onclick: () => change({ section, text: '' }) }, section ?? 'Front page');
}

/** The focus goes back to the same place in the list that had it, or else to the stories. */
function keepingFocus(draw) {
  const focused = document.activeElement;
  const list = focused.closest('ol, nav');
  const place = list ? [...list.querySelectorAll('button')].indexOf(focused) : 0;
  draw();
  if (focused.checkVisibility()) return;
  const buttons = list?.querySelector('button') ? list.querySelectorAll('button') : byId('stories').querySelectorAll('button');
  buttons[Math.min(place, buttons.length - 1)]?.focus({ preventScroll: true });
}

function draw({ categories, at, stories, latest }) {
  const { clicks, section, text } = view;
  const title = text ? 'Titles with “' + text + '”' : clicks.length > 0 ? 'Recommended for you' : 'Trending';
  byId('sections').replaceChildren(...[undefined, ...categories.slice(0, SECTIONS).map(({ name }) => name)].map(sectionButton));
  byId('title').textContent = title + (section ? ' in ' + section : '');
  byId('date').textContent = at && !text ? 'As of the latest event, ' + new Date(at).toLocaleString('en', { dateStyle: 'long', timeStyle: 'short' }) : '';
  byId('stories').replaceChildren(...view.stories.map(story));
  byId('latest').replaceChildren(...latest.map(story));
  byId('read').replaceChildren(...clicks.toReversed().map(readItem));
  byId('text').value = text;
  const hidden = { notice: true, main: false, none: view.stories.length > 0, more: stories.length < 11 || view.stories.length > 900, hint: clicks.length > 0, reset: clicks.length === 0 };
  for (const [id, isHidden] of Object.entries(hidden)) byId(id).hidden = isHidden;
}

/** With \`earlier\`, it adds a page to those stories. */
async function change(changes = {}, earlier = []) {
  const [own, { clicks, section, text }] = [++turn, Object.assign(view, changes)];
  isBusy = true;
  try {
    const { categories, activeUntil } = await call('catalogue');
    // Nothing is trending today in an old log.
    const at = Date.now() - new Date(activeUntil) > QUIET_MILLISECONDS ? activeUntil : undefined;
    const filters = { categories: section && [section] };
    const page = { ...filters, top: 11, after: earlier.map(({ id }) => id) };
    const history = clicks.map(({ id }) => id);
    const [{ articles: stories }, { articles: latest }] = await Promise.all([
      text ? call('search', { ...page, text }) : history.length > 0 ? call('recommend', { ...page, at, history, explain: true, explore: 0 }) : call('trending', { ...page, at }),
      call('search', { ...filters, top: 6, exclude: history }),
    ]);
    if (own !== turn) return;
    view.stories = [...earlier, ...stories];
    keepingFocus(() => draw({ categories, at, stories, latest }));
  } catch (error) {
    if (own !== turn) return;
    byId('problem').textContent = error.message;
    byId('notice').hidden = false;
    byId('login').hidden = !error.needsKey;
    byId('retry').hidden = Boolean(error.needsKey);
    byId(error.needsKey ? 'key' : 'retry').focus();
  }
  isBusy = false;
}

byId('search').onsubmit = (event) => (event.preventDefault(), change({ text: byId('text').value.trim(), section: undefined }));
byId('login').onsubmit = (event) => (event.preventDefault(), change());
byId('retry').onclick = () => change();
byId('more').onclick = once(() => change({}, view.stories));
byId('reset').onclick = once(() => change({ clicks: [], section: undefined, text: '' }));
change();
`;
