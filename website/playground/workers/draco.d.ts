declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  export default function create(options: {wasmBinary: Uint8Array}): Promise<unknown>;
}
