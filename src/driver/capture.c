/* No capture can begin yet, so no call is at odds with one. */
#include "driver/capture.h"

CUresult capture_action(UNUSED Stream *stream, UNUSED Action *action, UNUSED const CUgraphNodeParams *description)
{
    UNREACHABLE();
}
CUresult capture_record(UNUSED Stream *stream, UNUSED Event *event) { UNREACHABLE(); }
CUresult capture_wait(UNUSED Stream *stream, UNUSED Event *event) { UNREACHABLE(); }
void capture_forget(UNUSED Frontier *frontier) {}
CUresult capture_refuse(UNUSED Frontier *frontier, UNUSED CUresult error) { return CUDA_SUCCESS; }
CUresult capture_refuse_context(UNUSED const Context *context) { return CUDA_SUCCESS; }
CUresult capture_refuse_legacy(UNUSED const Context *context, UNUSED bool invalidate) { return CUDA_SUCCESS; }
CUresult capture_refuse_unsafe(void) { return CUDA_SUCCESS; }
