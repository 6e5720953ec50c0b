// Ranges from C and C++ reach the tool in listener.c, and a call that it does not handle does nothing.
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvtx3.hpp>
#include <stdio.h>

struct Library {
    static constexpr const char *name = "library";
};

static void work(bool marked) { NVTX3_FUNC_RANGE_IF_IN(Library, marked); }

int main()
{
    nvtxNameCudaStreamA(0, "unheard");
    nvtxRangePushA("outer");
    printf("depth %d\n", nvtxRangePushA("inner"));
    nvtxRangePop();
    nvtx3::scoped_range range{nvtx3::rgb{1, 2, 3}, "scoped", nvtx3::payload{7}};
    work(false);
    work(true);
}
