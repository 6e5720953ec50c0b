/* A debugger puts a breakpoint on the next line that has code. So a kernel must be loaded before the program gets
 * going, or a breakpoint in it stops the host function that follows it. */
#include "driver/module.h"
#include "ptx/fatbin.h"

static bool is_users_kernel(const PtxSymbol *symbol)
{
    const PtxInst *first = symbol->kind == SYMBOL_KERNEL && symbol->is_defined ? symbol->function->body.items : NULL;
    return first && first->location && !ptx_is_toolkit_header(first->location->file);
}

/* The code stays loaded, and a launch finds the same object through the cache. */
static void load_kernel(const PtxModule *ptx, const PtxSymbol *symbol)
{
    static const uint32_t one[3] = {1, 1, 1};
    CodeKernel *kernel = kernel_new_code(ptx, symbol);
    if (kernel)
        code_select(kernel, one, one, NULL);
}

void cpu_heddleShowKernels(const void *image)
{
    Text text = {0};
    bool has_ptx = image_read_ptx(image, IMAGE_SIZE_UNKNOWN, device_target(), &text, NULL);
    PtxModule *ptx = has_ptx ? ptx_parse(text_string(&text), text.size, NULL) : NULL;
    text_free(&text);
    if (ptx && ptx->is_debug)
        for_each (symbol, &ptx->symbols)
            if (is_users_kernel(*symbol))
                load_kernel(ptx, *symbol);
    ptx_free(ptx);
}
