import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export const PEERS_FOLDER = resolve('.peers');

const PYTHON_PEERS = [
  'python=3.14',
  'gensim=4.4',
  'umap-learn=0.5',
  'hdbscan=0.8',
  'fast_hdbscan=0.2',
  'scikit-learn',
  'pytorch-cpu',
  'lightgbm',
  'pandas',
  'pyarrow',
  'nltk',
];

const PYPI_PEERS = ['sentence-transformers', 'bertopic', 'top2vec'];

/** The folder of packages from conda-forge, installed on first use. */
function install(name: string, packages: string[]): string {
  const prefix = join(PEERS_FOLDER, name);
  const stamp = join(prefix, 'installed.txt');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== packages.join('\n')) {
    try {
      execFileSync(
        'micromamba',
        ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', ...packages],
        { stdio: ['ignore', 2, 2] },
      );
    } catch (cause) {
      throw new Error(
        'Could not install the peers. This needs micromamba on the PATH, and access to conda-forge.',
        { cause },
      );
    }
    writeFileSync(stamp, packages.join('\n'));
  }
  return prefix;
}

export function python(): string {
  const prefix = install('python', PYTHON_PEERS);
  const [program, stamp] = [join(prefix, 'bin', 'python'), join(prefix, 'installed-from-pypi.txt')];
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== PYPI_PEERS.join('\n')) {
    execFileSync(program, ['-m', 'pip', 'install', '--quiet', ...PYPI_PEERS], { stdio: ['ignore', 2, 2] });
    writeFileSync(stamp, PYPI_PEERS.join('\n'));
  }
  return program;
}

/** A folder for NODE_PATH that holds tfjs-node, built against conda-forge's TensorFlow instead of a download. */
export function tfjsNode(): string {
  const folder = join(PEERS_FOLDER, 'tfjs-node');
  const modules = join(folder, 'node_modules');
  const source = join(modules, '@tensorflow', 'tfjs-node');
  const target = join(source, 'lib', 'napi-v8');
  if (existsSync(join(target, 'tfjs_binding.node'))) return modules;
  const library = install('libtensorflow', ['libtensorflow=2.15.0=cpu*']);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  const run = (program: string, words: string[], cwd: string): unknown =>
    execFileSync(program, words, { cwd, stdio: ['ignore', 2, 2] });
  run('npm', ['install', '--ignore-scripts', '@tensorflow/tfjs-node@4.22', 'node-gyp@13'], folder);
  mkdirSync(join(source, 'deps'));
  for (const name of ['include', 'lib']) symlinkSync(join(library, name), join(source, 'deps', name));
  run(
    join(modules, '.bin', 'node-gyp'),
    [
      'rebuild',
      '--silent',
      `--nodedir=${dirname(dirname(process.execPath))}`,
      '--module_name=tfjs_binding',
      `--module_path=${target}`,
      '--napi_build_version=8',
    ],
    source,
  );
  return modules;
}
