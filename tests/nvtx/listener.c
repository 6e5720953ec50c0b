/* A tool that prints what NVTX tells it. */
#include "base/base.h"

#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static int depth;

static int push_text(const char *text) { return printf("push %s\n", text), depth++; }
static int pop(void) { return puts("pop"), --depth; }
static const void *same_text(const char *text) { return text; }
static const void *register_text(const void *domain, const char *text) { return (void)domain, text; }

static int push_event(const char *domain, const nvtxEventAttributes_t *event)
{
    printf("push %s in %s, colour %x, payload %d\n", event->message.ascii, domain ?: "no domain", event->color,
           event->payload.iValue);
    return depth++;
}

HEDDLE_API int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table)
{
    const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable core, domains;
    unsigned size;
    if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &core, &size) ||
        !callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &domains, &size))
        return 0;
    *core[9] = (NvtxFunctionPointer)push_text;
    *core[11] = *domains[5] = (NvtxFunctionPointer)pop;
    *domains[4] = (NvtxFunctionPointer)push_event;
    *domains[10] = (NvtxFunctionPointer)register_text;
    *domains[12] = (NvtxFunctionPointer)same_text;
    return 1;
}
