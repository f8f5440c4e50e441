import type {Runner} from './runner.js';
import type {Layout} from './scratch.js';

const PAGE_BYTES = 4096;

/** Touches each page, which in a virtual machine takes longer than filling it. */
function allocateResident(byteLength: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(byteLength);
  for (let at = 0; at < byteLength; at += PAGE_BYTES) bytes[at] = 0;
  return bytes;
}

/** Copies the first rows of some of a runner's buffers. Not a method, so a bundler can drop it. */
export async function readRows<L extends Layout, Name extends keyof L>(
  runner: Runner<L>,
  rows: Record<Name, number>
): Promise<Record<Name, ArrayBuffer>> {
  const copying = runner.peek(rows, mapped => {
    for (const [name, array] of arrays) array.set(mapped[name]);
  });
  // The GPU is still at work.
  const arrays = (Object.keys(rows) as Name[]).map(
    name => [name, allocateResident(runner.getByteLength(name, rows[name]))] as const
  );
  await copying;
  const entries = arrays.map(([name, array]) => [name, array.buffer]);
  return Object.fromEntries(entries);
}
