// Packs every project, and uses each from an empty project as a user would. Arguments choose checks by name.
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkExample } from './example';
import { install, run } from './running';

const WITHOUT_TENSORFLOW = [
  'metrics',
  'boosted-trees',
  'client',
  'sentence-encoder',
  'doc2vec',
  'kg-embed',
  'topic-cluster',
  'semantic',
  'datasets',
  'entity-linker',
];

const root = mkdtempSync(join(tmpdir(), 'newsloom-packages-'));
const packed: Record<string, { name: string; filename: string }> = JSON.parse(
  await run('.', `npm pack --workspaces --json --pack-destination "${root}"`),
);
const tarballs = Object.fromEntries(
  Object.values(packed).map(({ name, filename }) => [name, join(root, filename)]),
);
// Overrides point a package's own dependencies at the tarballs, and add none.
const overrides = Object.fromEntries(Object.entries(tarballs).map(([name, path]) => [name, `file:${path}`]));

async function installPacked(folder: string): Promise<string> {
  const {
    name,
    peerDependencies = {},
    peerDependenciesMeta = {},
  } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const peers = Object.entries(peerDependencies).filter(([peer]) => !(peer in peerDependenciesMeta));
  const project = join(root, folder);
  await run('.', `node_modules/.bin/publint run --strict "${tarballs[name]}"`);
  await install(project, {
    dependencies: { [name]: overrides[name], ...Object.fromEntries(peers) },
    overrides,
  });
  return project;
}

async function checkPackage(name: string): Promise<void> {
  const project = await installPacked(join('packages', name));
  await run('.', `node_modules/.bin/attw --profile esm-only "${tarballs[`@newsloom/${name}`]}"`);
  if (WITHOUT_TENSORFLOW.includes(name) && existsSync(join(project, 'node_modules', '@tensorflow')))
    throw new Error(`${name} pulls in TensorFlow.js.`);
  await checkExample(name, project);
}

/** These models reach the kernels, TensorFlow.js and WordNet's files. */
async function checkCommand(project: string): Promise<void> {
  await run(project, 'npx --no -- newsloom --models nrteh-paper,sf-idf --threads 1 --no-cache', [
    'Test results',
    'nrteh-paper',
    'sf-idf',
  ]);
}

/** From a repository with the working tree as its one commit, so that changes are checked before they are committed. */
async function checkFromGit(): Promise<void> {
  const [repository, project] = [join(root, 'repository'), join(root, 'from-git')];
  const files = (await run('.', 'git ls-files -z --cached --others --exclude-standard'))
    .split('\0')
    .filter(existsSync);
  for (const file of files) cpSync(file, join(repository, file));
  for (const words of [
    'init -q',
    'add -A',
    '-c user.name=check -c user.email=check@localhost commit -qm check',
  ])
    await run(repository, `git ${words}`);
  // The README's command, on the newest npm. Since 12, npm refuses a git URL without the flag.
  await install(project, {});
  await run(project, `npx --yes npm@latest install --allow-git=root "git+${pathToFileURL(repository)}"`);
  await checkCommand(project);
}

const checks: Record<string, () => Promise<void>> = {
  git: checkFromGit,
  bench: async () => checkCommand(await installPacked(join('apps', 'bench'))),
  ...Object.fromEntries(readdirSync('packages').map((name) => [name, () => checkPackage(name)])),
};
const waiting = (process.argv.length > 2 ? process.argv.slice(2) : Object.keys(checks)).values();
async function work(): Promise<void> {
  for (const name of waiting) {
    await checks[name]().then(
      () => console.log(`${name}: ok`),
      (error: Error) => {
        console.error(`${name}: ${error.message}`);
        process.exitCode = 1;
      },
    );
  }
}
await Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, work));
rmSync(root, { recursive: true, force: true });
