// Stands in for `draco3dgltf` in a browser. It is not built, so that the source can be bundled too.
export default undefined;
