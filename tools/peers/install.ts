import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const PEERS_FOLDER = resolve('.peers');

const PYTHON_PEERS = [
  'python=3.12',
  'gensim=4.4',
  'umap-learn=0.5',
  'hdbscan=0.8',
  'fast_hdbscan=0.2',
  'scikit-learn',
  'pytorch-cpu',
];

/** A program from conda-forge, installed on first use. */
function install(name: string, packages: string[], program: string): string {
  const prefix = join(PEERS_FOLDER, name);
  const stamp = join(prefix, 'installed.txt');
  if (!existsSync(stamp)) {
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
  return join(prefix, 'bin', program);
}

export function python(): string {
  return install('python', PYTHON_PEERS, 'python');
}

export function node(version: number): string {
  return Number.parseInt(process.versions.node) === version
    ? process.execPath
    : install(`node${version}`, [`nodejs=${version}`], 'node');
}
