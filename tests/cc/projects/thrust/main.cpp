#include <cstdio>
#include <thrust/pair.h>

int main() { std::printf("%d\n", thrust::make_pair(1, 2).second); }
