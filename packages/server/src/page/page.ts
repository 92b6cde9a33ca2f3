// The page at /. It keeps its clicks to itself and records nothing.
import { hash } from 'node:crypto';
import { SCRIPT } from './script';
import { STYLE } from './style';

const hashOf = (source: string): string => `'sha256-${hash('sha256', source, 'base64')}'`;

export const PAGE_POLICY = `default-src 'none'; connect-src 'self'; img-src data: http: https:; script-src ${hashOf(SCRIPT)}; style-src ${hashOf(STYLE)}; frame-ancestors 'none'`;

export const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>newsloom</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<header>
  <h1>newsloom</h1>
  <p class="faint">Click a few headlines, and watch the page follow you. Nothing here is recorded.</p>
  <form id="search" role="search">
    <input id="text" type="search" maxlength="256" aria-label="Search titles" placeholder="Search titles"><button>Search</button>
  </form>
</header>
<nav id="sections" aria-label="Sections"></nav>
<div id="notice" hidden>
  <p id="problem" role="alert"></p>
  <form id="login"><label>API key <input id="key" type="password" autocomplete="off"></label><button>Open</button></form>
  <button id="retry">Try again</button>
</div>
<main id="main" hidden>
  <section>
    <h2 id="title" aria-live="polite"></h2>
    <small id="date"></small>
    <ol id="stories"></ol>
    <p id="none">No articles were found.</p>
    <button id="more">More stories</button>
  </section>
  <aside>
    <h2>You read</h2><small id="hint">Nothing yet.</small><ol id="read"></ol><button id="reset">Start over</button>
    <h2>Latest</h2><ol id="latest"></ol>
  </aside>
</main>
<script>${SCRIPT}</script>
</html>`;
