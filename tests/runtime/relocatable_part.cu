__device__ int base = 1;
__managed__ int answer = 10;
__device__ int scaled(int n) { return 3 * n; }
