import {availableParallelism} from 'node:os';
import {extname} from 'node:path';
import {fileURLToPath} from 'node:url';
import workerpool from 'workerpool';
import {FILE_TASKS} from './file-tasks.js';

/** Enough to outrun a GPU in the slowest formats. Each has a heap of its own. */
const MOST_THREADS = 4;
/** Fewer files than this are done sooner than a thread starts. */
const LEAST_FILES = 32;

/** It has this module's extension, whether that is source, a build or a bundle. */
export const WORKER_URL = new URL(`file-worker${extname(import.meta.url)}`, import.meta.url);

/** `FILE_TASKS`, and how many of them can run at once. */
export type FileThreads = typeof FILE_TASKS & {width: number; close(): Promise<void>};

/** One core is left for the thread that feeds the GPU. */
export function chooseThreadCount(files: number): number {
  return files < LEAST_FILES ? 0 : Math.min(MOST_THREADS, availableParallelism() - 1);
}

/** A thread does not inherit tsx, which runs the source in a checkout. */
function getSourceLoader(): string {
  const [tsx, worker] = [import.meta.resolve('tsx/esm/api'), WORKER_URL].map(url =>
    JSON.stringify(url)
  );
  return `import(${tsx}).then(({register}) => register()).then(() => import(${worker}));`;
}

/** With a count of 0, the tasks run on the calling thread. */
export function startFileThreads(count: number): FileThreads {
  if (count === 0) return {...FILE_TASKS, width: 1, close: async () => {}};
  const isSource = WORKER_URL.pathname.endsWith('.ts');
  const pool = workerpool.pool(isSource ? getSourceLoader() : fileURLToPath(WORKER_URL), {
    workerType: 'thread',
    maxWorkers: count,
    workerThreadOpts: {eval: isSource}
  });
  return {
    load: async (...args) => pool.exec('load', args),
    render: async (...args) => pool.exec('render', args),
    width: count,
    close: async () => void (await pool.terminate(true))
  };
}
