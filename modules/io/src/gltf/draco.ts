import {FormatError} from '../faults.js';
import type {ReadMeshOptions} from '../types.js';

type Factory = () => Promise<unknown>;

const decoders = new WeakMap<Factory, Promise<unknown>>();

/** Runs `decode` with a Draco decoder module, which is kept unless decoding fails. */
export async function withDracoDecoder<Result>(
  {createDracoDecoder}: ReadMeshOptions,
  decode: (decoder: unknown) => Promise<Result>
): Promise<Result> {
  // This package needs Node, so `imports` in package.json gives a browser an empty module.
  const create = createDracoDecoder ?? (await import('#draco')).default?.createDecoderModule;
  if (!create)
    throw new FormatError('it is compressed with Draco; pass the createDracoDecoder option');
  const pending = decoders.get(create) ?? create();
  // A module that has aborted stays broken.
  decoders.delete(create);
  const decoder = await pending;
  const result = await decode(decoder).catch((cause: unknown) => {
    throw new FormatError('its Draco data is corrupt', {cause});
  });
  decoders.set(create, pending);
  return result;
}
