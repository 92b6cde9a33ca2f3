import { exec } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** A command that is still running after this has not exited by itself. */
const LONGEST_MILLISECONDS = 300_000;

/** Runs a command, and expects it to print each of the texts. */
export async function run(cwd: string, command: string, expected: string[] = []): Promise<string> {
  // What npm tells its scripts would send the inner npm back to this checkout.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(lifecycle|package|config_local_prefix)/i.test(name),
    ),
  );
  const { stdout } = await promisify(exec)(command, {
    cwd,
    env,
    timeout: LONGEST_MILLISECONDS,
    maxBuffer: 2 ** 26,
  }).catch((error) => {
    throw new Error(`${command} failed in ${cwd}:\n${error.stdout}${error.stderr}`);
  });
  const missing = expected.filter((text) => !stdout.includes(text));
  if (missing.length > 0)
    throw new Error(`${command} in ${cwd} did not print ${missing.join(', ')}:\n${stdout}`);
  return stdout;
}

export async function install(project: string, manifest: object): Promise<void> {
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, 'package.json'), JSON.stringify(manifest));
  await run(project, 'npm install --prefer-offline --no-audit --no-fund --ignore-scripts');
}
