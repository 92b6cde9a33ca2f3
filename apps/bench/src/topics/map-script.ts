const DATA = `
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const articles = data.articles.map(([x, y, topic, title, id, date]) => ({ x, y, topic, title, id, date, folded: title.toLowerCase() }));
const members = Map.groupBy(articles, ({ topic }) => topic);
const median = (values) => values.sort((left, right) => left - right)[values.length >> 1];
const COLOURS = ['#4269d0', '#e5a50a', '#ff725c', '#1fa9a0', '#3ca951', '#f06eb0', '#a463f2', '#6cb0f5', '#9c6b4e', '#b5123a'];
const topics = data.topics.map((topic, number) => {
  const own = members.get(number) ?? [];
  const [x, y] = ['x', 'y'].map((axis) => median(own.map((article) => article[axis])));
  return { ...topic, own, x, y, colour: COLOURS[number] ?? '#999', name: topic.words.join(', ') || 'Topic ' + number };
});
/** What is picked out: a topic's articles, or a search's. */
let chosen = { articles: undefined, topic: undefined };
`;

const MAP = `
const canvas = byId('map');
const context = canvas.getContext('2d');
const view = { x: 0, y: 0, scale: 1, whole: 1 };
const placeOf = ({ x, y }) => [view.x + view.scale * x, view.y + view.scale * y];
let labels = [];
let isDue = false;

function fit(some) {
  const [[left, right], [top, bottom]] = ['x', 'y'].map((axis) => {
    const values = Float64Array.from(some, (article) => article[axis]).sort();
    const strays = some === articles ? 0 : Math.floor(values.length / 10);
    return [values[strays], values.at(-1 - strays)];
  });
  const scale = 0.92 * Math.min(canvas.clientWidth / (right - left || 1), canvas.clientHeight / (bottom - top || 1));
  if (some === articles) view.whole = scale;
  view.scale = some === articles ? scale : Math.max(view.whole, Math.min(scale / 2, 8 * view.whole));
  view.x = (canvas.clientWidth - view.scale * (left + right)) / 2;
  view.y = (canvas.clientHeight - view.scale * (top + bottom)) / 2;
  redraw();
}

function zoom(wanted, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const factor = Math.min(500 * view.whole, Math.max(view.whole / 2, wanted * view.scale)) / view.scale;
  Object.assign(view, { x: x + factor * (view.x - x), y: y + factor * (view.y - y), scale: factor * view.scale });
  redraw();
}

function drawDots(some, size, colour) {
  const { clientWidth: width, clientHeight: height } = canvas;
  context.fillStyle = colour;
  for (const article of some) {
    const [x, y] = placeOf(article);
    if (x >= 0 && y >= 0 && x <= width && y <= height) context.fillRect(x - size / 2, y - size / 2, size, size);
  }
}

/** The larger topics first. A label is moved inside the frame, and left out where it would cover another. */
function drawLabels() {
  const { clientWidth: width, clientHeight: height } = canvas;
  const isDark = matchMedia('(prefers-color-scheme: dark)').matches;
  Object.assign(context, { font: '600 13px system-ui, sans-serif', textBaseline: 'top', lineWidth: 4, lineJoin: 'round' });
  Object.assign(context, { fillStyle: isDark ? '#fff' : '#111', strokeStyle: isDark ? '#111' : '#fff' });
  labels = [];
  for (const topic of chosen.topic ? [chosen.topic, ...topics] : topics) {
    const [[x, y], text] = [placeOf(topic), topic.words.slice(0, 2).join(', ')];
    if (!(x >= 0 && y >= 0 && x <= width && y <= height) || labels.length > (width * height) / 16000) continue;
    const length = Math.min(width - 60, context.measureText(text).width);
    const [left, top] = [Math.max(4, Math.min(width - length - (y < 160 ? 56 : 4), x - length / 2)), Math.max(4, Math.min(height - 20, y - 8))];
    if (labels.some((other) => left < other.right + 10 && other.left < left + length + 10 && Math.abs(other.top - top) < 22)) continue;
    labels.push({ topic, left, right: left + length, top });
    context.strokeText(text, left, top, length);
    context.fillText(text, left, top, length);
  }
}

function redraw() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    context.scale(devicePixelRatio, devicePixelRatio);
    const size = Math.min(7, Math.max(1.2, Math.sqrt((0.03 * canvas.clientWidth * canvas.clientHeight * view.scale) / view.whole / articles.length)));
    context.globalAlpha = chosen.articles ? 0.2 : 0.8;
    for (const { own, colour } of topics.toReversed()) drawDots(own, size, colour);
    context.globalAlpha = 1;
    drawDots(chosen.articles ?? [], size + 1.5, chosen.topic && chosen.topic.colour !== '#999' ? chosen.topic.colour : getComputedStyle(canvas).color);
    drawLabels();
  });
}

/** Names the nearest article, and gives its topic, or that of a label there. */
function pointAt({ offsetX, offsetY }) {
  const label = labels.find(({ left, right, top }) => offsetX >= left && offsetX <= right && offsetY >= top && offsetY <= top + 16);
  let [nearest, least] = [undefined, 16];
  for (const article of label ? [] : articles) {
    const [x, y] = placeOf(article);
    const distance = Math.sqrt((x - offsetX) ** 2 + (y - offsetY) ** 2);
    if (distance < least) [nearest, least] = [article, distance];
  }
  Object.assign(byId('tip'), { hidden: !nearest && !label, textContent: nearest?.title ?? label?.topic.name });
  return label?.topic ?? topics[nearest?.topic];
}

const pointers = new Map();
let travelled = 0;
canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  travelled = pointers.size > 0 ? Infinity : 0;
  pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
};
canvas.onpointermove = (event) => {
  const { pointerId, offsetX: x, offsetY: y } = event;
  if (!pointers.has(pointerId)) return pointAt(event);
  const [fromX, fromY] = pointers.get(pointerId);
  const [, other] = [...pointers].find(([id]) => id !== pointerId) ?? [];
  pointers.set(pointerId, [x, y]);
  travelled += Math.hypot(x - fromX, y - fromY);
  view.x += (x - fromX) / pointers.size;
  view.y += (y - fromY) / pointers.size;
  if (other) zoom(Math.hypot(x - other[0], y - other[1]) / (Math.hypot(fromX - other[0], fromY - other[1]) || 1), (x + other[0]) / 2, (y + other[1]) / 2);
  redraw();
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
  pointers.delete(event.pointerId);
  const topic = travelled < 6 && event.type === 'pointerup' && pointAt(event);
  if (topic) show(topic);
};
canvas.addEventListener('wheel', (event) => (event.preventDefault(), zoom(2 ** (-event.deltaY / (event.deltaMode ? 10 : 300)), event.offsetX, event.offsetY)), { passive: false });
byId('in').onclick = () => zoom(2);
byId('out').onclick = () => zoom(0.5);
byId('fit').onclick = () => fit(articles);
new ResizeObserver(() => fit(articles)).observe(canvas);
`;

const PANEL = `
const PAGE = 50;

function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const periodName = (period) => data.starts[period].slice(0, { hour: 16, month: 7, year: 4 }[data.unit] ?? 10).replace('T', ' ');

function bars({ counts }) {
  const most = Math.max(1, ...counts);
  const bar = (count, period) => element('span', { title: periodName(period) + ': ' + count, style: 'height: ' + (100 * count) / most + '%' });
  return element('span', { className: 'bars' }, ...counts.map(bar));
}

function topicItem(topic) {
  const onclick = () => (show(topic), fit(topic.own), byId('heading').focus({ preventScroll: true }));
  const key = element('span', { className: 'key', style: 'background: ' + topic.colour });
  const name = element('span', {}, topic.words.slice(0, 6).join(', ') || topic.name);
  return element('li', {}, element('button', { onclick }, key, name, element('span', {}, String(topic.size)), topic.counts && bars(topic)));
}

function listMore() {
  const [list, all] = [byId('articles'), chosen.articles ?? []];
  const item = ({ title, id, date }) => element('li', {}, title, element('small', {}, [id, date].filter(Boolean).join(' · ')));
  list.append(...all.slice(list.children.length, list.children.length + PAGE).map(item));
  byId('more').hidden = list.children.length >= all.length;
}

/** One topic, or else what the search finds, or else all topics. */
function show(topic) {
  const words = byId('search').value.toLowerCase().match(/\\S+/g) ?? [];
  const matches = (text) => words.every((word) => text.includes(word));
  chosen = { topic, articles: topic?.own ?? (words.length > 0 ? articles.filter(({ folded }) => matches(folded)) : undefined) };
  const listed = topic ? [] : topics.filter(({ name }) => matches(name));
  const span = data.starts && 'Articles by ' + data.unit + ', ' + periodName(0) + ' to ' + periodName(data.starts.length - 1);
  const counts = listed.length + ' topics' + (chosen.articles ? ' and ' + chosen.articles.length + ' titles' : '');
  byId('heading').textContent = topic ? topic.name + ' (' + topic.size + ' articles)' : counts;
  byId('time').replaceChildren(...(span ? [topic && bars(topic), element('small', {}, span + (topic ? '; at most ' + Math.max(...topic.counts) : ''))].filter(Boolean) : []));
  byId('topics').replaceChildren(...listed.map(topicItem));
  byId('articles').replaceChildren();
  byId('back').hidden = !chosen.articles;
  byId('panel').scrollTop = 0;
  listMore();
  redraw();
}

byId('search').oninput = () => show();
byId('more').onclick = listMore;
byId('back').onclick = () => ((byId('search').value = ''), show(), fit(articles), byId('heading').focus({ preventScroll: true }));
show();
`;

/** What runs in map.html. */
export const SCRIPT = DATA + MAP + PANEL;
