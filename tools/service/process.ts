// `newsloom serve` in a process of its own, on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

export const COMMAND = 'apps/bench/dist/main.js';

export interface Running {
  url: string;
  pid?: number;
  /** From the start of the process until it was ready. */
  seconds: number;
  /** Resolves at the next line of its log that matches. */
  says(pattern: RegExp): Promise<string>;
  megabytes(): Promise<number>;
  stop(signal?: NodeJS.Signals): Promise<unknown>;
}

export async function startService(from: string, database: string, port: number = 0): Promise<Running> {
  const began = performance.now();
  const words = [COMMAND, 'serve', '--from', from, '--database', database, '--port', String(port)];
  const child = spawn(process.execPath, words, { stdio: ['ignore', 'ignore', 'pipe'] });
  const [lines, ended] = [createInterface(child.stderr), once(child, 'exit')];
  let last = '';
  lines.on('line', (line) => (last = line));
  const says = (pattern: RegExp): Promise<string> =>
    new Promise((resolve, reject) => {
      lines.on('line', (line) => pattern.test(line) && resolve(line));
      void ended.then(() => reject(new Error(`The service ended: ${last}`)));
    });
  const { url } = JSON.parse(await says(/Serving/));
  return {
    url,
    pid: child.pid,
    seconds: (performance.now() - began) / 1000,
    says,
    async megabytes() {
      const text = await (await fetch(`${url}/metrics`)).text();
      return Math.round(Number(/^process_resident_memory_bytes (\d+)/m.exec(text)?.[1]) / 2 ** 20);
    },
    stop: (signal) => (child.kill(signal), ended),
  };
}
