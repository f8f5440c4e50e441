import {extname} from 'node:path';
import {fileURLToPath} from 'node:url';

/**
 * What starts the worker so named, which lies beside a module and has its extension, whether that
 * is source, a build or a bundle. The script is a path, or else code.
 */
export function getWorkerScript(beside: string, name: string): {script: string; isCode: boolean} {
  const url = new URL(name + extname(beside), beside);
  if (extname(beside) !== '.ts') return {script: fileURLToPath(url), isCode: false};
  // A thread does not inherit tsx, which runs the source in a checkout.
  const [tsx, worker] = [import.meta.resolve('tsx/esm/api'), url].map(url => JSON.stringify(url));
  const script = `import(${tsx}).then(({register}) => register()).then(() => import(${worker}));`;
  return {script, isCode: true};
}
