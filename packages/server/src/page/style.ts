export const STYLE = `
:root { color-scheme: light dark; --accent: light-dark(#a3281b, #ff9a8a); --faint: light-dark(#5c5c5c, #b0b0b0); --rule: #8885; font: 16px/1.45 system-ui, sans-serif; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { max-width: 68rem; margin: 0 auto; padding: 0 1rem 3rem; overflow-wrap: anywhere; }
header { display: flex; flex-wrap: wrap; gap: .25rem 2rem; align-items: center; justify-content: space-between; padding: 1rem 0 .75rem; }
h1 { margin: 0; font: 700 2.2rem/1.1 Georgia, serif; letter-spacing: -.03em; }
header p { order: 1; width: 100%; margin: 0; }
form { display: flex; flex-wrap: wrap; gap: .5rem; align-items: center; }
input, button { font: inherit; color: inherit; }
input { min-width: 0; padding: .4rem .6rem; border: 1px solid var(--faint); border-radius: 4px; background: none; }
button { padding: .4rem .8rem; border: 1px solid var(--faint); border-radius: 4px; background: none; cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
nav { display: flex; overflow-x: auto; border-top: 3px double var(--rule); border-bottom: 1px solid var(--rule); }
nav button { flex: none; padding: .6rem .75rem; border: 0; border-radius: 0; outline-offset: -2px; text-transform: capitalize; }
nav button[aria-pressed=true] { color: var(--accent); box-shadow: inset 0 -3px var(--accent); }
#notice { display: flex; flex-wrap: wrap; gap: .5rem 1rem; align-items: center; margin-top: 1rem; padding: .75rem 1rem; border-left: 4px solid var(--accent); background: #8882; }
#notice p { margin: 0; }
main { display: grid; grid-template-columns: minmax(0, 7fr) minmax(0, 3fr); gap: 0 2.5rem; }
h2 { margin: 1.5rem 0 .5rem; font-size: .85rem; letter-spacing: .06em; text-transform: uppercase; }
ol { margin: 0 0 1rem; padding: 0; list-style: none; }
li { display: flow-root; padding: .75rem 0; border-top: 1px solid var(--rule); }
li img { float: right; width: 6rem; aspect-ratio: 3 / 2; margin-left: .75rem; object-fit: cover; }
.headline { display: block; padding: 0; border: 0; font: 600 1.15rem/1.3 Georgia, serif; text-align: left; }
.headline:hover { color: var(--accent); text-decoration: underline; }
aside .headline { font-size: 1rem; font-weight: 400; }
small, .faint { display: block; color: var(--faint); font-size: .85rem; }
.section { color: var(--accent); font-size: .7rem; font-weight: 600; letter-spacing: .06em; text-transform: uppercase; }
#stories { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 1.5rem; }
#stories li:first-child { grid-column: 1 / -1; }
#stories li:first-child .headline { margin: .2rem 0; font-size: 1.9rem; line-height: 1.15; }
#stories li:first-child img { width: 38%; }
#read li { display: flex; gap: .75rem; align-items: center; justify-content: space-between; }
#read button { flex: none; padding: .2rem .6rem; font-size: .85rem; }
@media (max-width: 46rem) {
  main, #stories { grid-template-columns: minmax(0, 1fr); }
  #stories li:first-child .headline { font-size: 1.45rem; }
  #search { width: 100%; }
  #search input { flex: 1; }
}
`;
