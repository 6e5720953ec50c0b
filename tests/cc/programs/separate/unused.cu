// A member of an archive that nothing needs, and that could not be linked.
__device__ int undefined();
__device__ int scaled(int) { return undefined(); }
