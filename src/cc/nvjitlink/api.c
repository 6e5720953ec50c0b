/* nvJitLink: PTX in, from whatever holds it, and out a fat binary that holds the linked PTX. */
#include "base/file.h"
#include "cc/arch.h"
#include "cc/version.h"
#include "ptx/fatbin.h"
#include "ptx/link.h"
#include "ptx/ptx.h"

#include <fnmatch.h>
#include <nvJitLink.h>

typedef enum { PRODUCT_ERRORS, PRODUCT_INFO, PRODUCT_PTX, PRODUCT_CUBIN, PRODUCTS } Product;

typedef struct nvJitLink {
    Arena arena; /* It returns NULL when memory runs out. */
    Arch arch;
    bool is_virtual_arch, with_lto, wants_ptx, is_partial, is_verbose;
    ARRAY(PtxLinkInput) inputs;
    Text products[PRODUCTS];
} Link;

static nvJitLinkResult PRINTF_LIKE(3, 4) fail(Link *link, nvJitLinkResult result, const char *format, ...)
{
    Text *log = &link->products[PRODUCT_ERRORS];
    va_list args;
    va_start(args, format);
    text_format(log, "heddle: error: ");
    text_vformat(log, format, args);
    text_format(log, "\n");
    va_end(args);
    return result;
}

/* ---- Options ---- */

enum { OLDEST_ARCH = 50 };

/* These steer NVIDIA's code generator, or only allow it to drop something. */
static const char *const ignored_options[] = {
    "-O[0-3]",
    "-g",
    "-lineinfo",
    "-maxrregcount=*",
    "-time",
    "-no-cache",
    "-ftz=*",
    "-prec-div=*",
    "-prec-sqrt=*",
    "-fma=*",
    "-kernels-used=*",
    "-variables-used=*",
    "-optimize-unused-variables",
    "-Xptxas=*",
    "-Xnvvm=*",
    "-split-compile=*",
    "-split-compile-extended=*",
    "-jump-table-density=*",
    "-device-stack-protector=*",
};

static bool is_ignored(const char *option)
{
    for (size_t i = 0; i < COUNT_OF(ignored_options); i++)
        if (fnmatch(ignored_options[i], option, 0) == 0)
            return true;
    return false;
}

static bool read_option(Link *link, const char *option)
{
    if (starts_with(option, "-arch=")) {
        link->is_virtual_arch = starts_with(option, "-arch=compute_");
        return arch_parse(option + strlen("-arch="), &link->arch);
    }
    bool *flag = equal(option, "-lto") || equal(option, "-dlto") ? &link->with_lto
                 : equal(option, "-ptx")                         ? &link->wants_ptx
                 : equal(option, "-r")                           ? &link->is_partial
                 : equal(option, "-verbose")                     ? &link->is_verbose
                                                                 : NULL;
    return flag ? *flag = true : is_ignored(option);
}

static nvJitLinkResult read_options(Link *link, uint32_t count, const char **options)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!options || !options[i])
            return fail(link, NVJITLINK_ERROR_NULL_INPUT, "an option is null");
        if (!read_option(link, options[i]))
            return fail(link, NVJITLINK_ERROR_UNRECOGNIZED_OPTION, "unknown option '%s'", options[i]);
    }
    size_t known;
    const int *archs = arch_current(&known);
    if (!link->arch.number)
        return fail(link, NVJITLINK_ERROR_MISSING_ARCH, "the option -arch=sm_NN is missing");
    if (link->arch.number > (unsigned)archs[known - 1])
        return fail(link, NVJITLINK_ERROR_UNRECOGNIZED_ARCH, "unknown architecture sm_%u", link->arch.number);
    if (link->arch.number < OLDEST_ARCH)
        return fail(link, NVJITLINK_ERROR_UNSUPPORTED_ARCH, "the architecture sm_%u is too old", link->arch.number);
    if (link->wants_ptx && !link->with_lto)
        return fail(link, NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS, "-ptx needs -lto");
    if (link->is_virtual_arch && !link->wants_ptx)
        return fail(link, NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS, "-arch=compute_NN needs -ptx");
    return NVJITLINK_SUCCESS;
}

/* ---- Inputs ---- */

/* A library's member that is too new, or holds no PTX, matters only if something is then missing. */
static nvJitLinkResult add_text(Link *link, PtxLinkInput input)
{
    Error error;
    PtxModule *module = ptx_parse(input.text, input.size, &error);
    bool fits =
        module && (module->target <= link->arch.number ||
                   error_set(&error, ERROR_VERSION, "the target sm_%u is newer than the link's", module->target));
    ptx_free(module);
    if (!fits && input.is_library && error.kind == ERROR_VERSION)
        return NVJITLINK_SUCCESS;
    if (!fits)
        return fail(link, NVJITLINK_ERROR_PTX_COMPILE, "in the PTX of %s, %s", input.name, error.message);
    input.text = arena_copy(&link->arena, input.text, input.size);
    input.name = arena_format(&link->arena, "%s", input.name);
    return input.text && array_push(&link->arena, &link->inputs, input)
               ? NVJITLINK_SUCCESS
               : fail(link, NVJITLINK_ERROR_INTERNAL, "out of memory");
}

static nvJitLinkResult add_image(Link *link, PtxLinkInput image)
{
    Text ptx = {0};
    Error error;
    nvJitLinkResult result = NVJITLINK_SUCCESS;
    bool is_read = image_read_ptx(image.text, image.size, link->arch.number, &ptx, &error);
    if (is_read && !ptx_is_device_runtime(&ptx))
        result = add_text(link, (PtxLinkInput){image.name, text_string(&ptx), ptx.size, image.is_library});
    else if (!is_read && !(image.is_library && error.kind == ERROR_UNSUPPORTED))
        result = fail(link, NVJITLINK_ERROR_INVALID_INPUT, "%s: %s", image.name, error.message);
    text_free(&ptx);
    return result;
}

static nvJitLinkResult add_embedded(Link *link, PtxLinkInput file)
{
    nvJitLinkResult result = NVJITLINK_SUCCESS;
    const char *end = file.text + file.size;
    for (PtxLinkInput image = file; !result && fatbin_search(&image.text, end, &image.size); image.text += image.size)
        result = add_image(link, image);
    return result;
}

static bool has_magic(const char *bytes, size_t size, const char *magic)
{
    return size >= strlen(magic) && !memcmp(bytes, magic, strlen(magic));
}

static nvJitLinkInputType type_of(const char *bytes, size_t size)
{
    enum { MACHINE_AT = 18, MACHINE_CUDA = 190 }; /* In an ELF header. */
    ImageKind kind = image_kind(bytes, size);
    if (kind == IMAGE_CUBIN)
        return size > MACHINE_AT && (uint8_t)bytes[MACHINE_AT] != MACHINE_CUDA ? NVJITLINK_INPUT_OBJECT
                                                                               : NVJITLINK_INPUT_CUBIN;
    return kind == IMAGE_FATBIN                                  ? NVJITLINK_INPUT_FATBIN
           : has_magic(bytes, size, "!<arch>\n")                 ? NVJITLINK_INPUT_LIBRARY
           : has_magic(bytes, size, "\xed\x43\x4e\x7f")          ? NVJITLINK_INPUT_LTOIR
           : memmem(bytes, size, ".version", strlen(".version")) ? NVJITLINK_INPUT_PTX
                                                                 : NVJITLINK_INPUT_NONE;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType type, const void *bytes, size_t size,
                                 const char *name)
{
    if (!link || !bytes)
        return NVJITLINK_ERROR_NULL_INPUT;
    nvJitLinkInputType found = type_of(bytes, size);
    PtxLinkInput input = {name && *name ? name : "(unnamed input)", bytes, size, found == NVJITLINK_INPUT_LIBRARY};
    /* Heddle's cubins and LTO IR are fat binaries. */
    bool stands_in =
        found == NVJITLINK_INPUT_FATBIN && (type == NVJITLINK_INPUT_CUBIN || type == NVJITLINK_INPUT_LTOIR);
    if (type == NVJITLINK_INPUT_ANY && !found)
        return fail(link, NVJITLINK_ERROR_UNRECOGNIZED_INPUT, "%s is no kind of device code", input.name);
    if (!found || (type != found && type != NVJITLINK_INPUT_ANY && !stands_in))
        return fail(link, NVJITLINK_ERROR_INCORRECT_INPUT_TYPE, "%s is not of the given type", input.name);
    if (type == NVJITLINK_INPUT_LTOIR && !link->with_lto)
        return fail(link, NVJITLINK_ERROR_LTO_NOT_ENABLED, "%s is LTO IR, which needs -lto", input.name);
    if (found == NVJITLINK_INPUT_LTOIR)
        return fail(link, NVJITLINK_ERROR_INVALID_INPUT,
                    "%s is LTO IR from NVIDIA's compiler, which is not supported; link PTX instead, or rebuild it "
                    "with Heddle",
                    input.name);
    return found == NVJITLINK_INPUT_OBJECT || input.is_library ? add_embedded(link, input) : add_image(link, input);
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType type, const char *path)
{
    if (!link || !path)
        return NVJITLINK_ERROR_NULL_INPUT;
    Text file = {0};
    Error error;
    nvJitLinkResult result = file_read(path, &file, &error)
                                 ? nvJitLinkAddData(link, type, text_string(&file), file.size, path)
                                 : fail(link, NVJITLINK_ERROR_INVALID_INPUT, "%s", error.message);
    text_free(&file);
    return result;
}

/* ---- The link ---- */

nvJitLinkResult nvJitLinkVersion(unsigned *major, unsigned *minor)
{
    if (!major || !minor)
        return NVJITLINK_ERROR_NULL_INPUT;
    *major = (unsigned)atoi(COMPATIBLE_MAJOR);
    *minor = (unsigned)atoi(COMPATIBLE_MINOR);
    return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle *link, uint32_t option_count, const char **options)
{
    if (!link)
        return NVJITLINK_ERROR_NULL_INPUT;
    *link = calloc(1, sizeof **link);
    return *link ? read_options(*link, option_count, options) : NVJITLINK_ERROR_INTERNAL;
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle *link)
{
    if (!link || !*link)
        return NVJITLINK_ERROR_NULL_INPUT;
    for (Product product = 0; product < PRODUCTS; product++)
        text_free(&(*link)->products[product]);
    arena_free(&(*link)->arena);
    free(*link);
    *link = NULL;
    return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link)
{
    if (!link)
        return NVJITLINK_ERROR_NULL_INPUT;
    Text *ptx = &link->products[PRODUCT_PTX], *cubin = &link->products[PRODUCT_CUBIN];
    text_free(ptx);
    text_free(cubin);
    if (link->is_verbose)
        for_each (input, &link->inputs)
            text_format(&link->products[PRODUCT_INFO], "heddle: linking the PTX of %s\n", input->name);
    Error error;
    if (ptx_link(link->inputs.items, link->inputs.count, link->is_partial ? LINK_PARTIAL : LINK_COMPLETE, ptx,
                 &error) &&
        fatbin_write(&(const char *){text_string(ptx)}, 1, cubin, &error))
        return NVJITLINK_SUCCESS;
    text_free(cubin);
    return fail(link, NVJITLINK_ERROR_INTERNAL, "%s", error.message);
}

/* Gives a product's size or its bytes, whichever there is a place for. */
static nvJitLinkResult get(Link *link, Product product, size_t *size, void *bytes)
{
    if (!link || (!size && !bytes))
        return NVJITLINK_ERROR_NULL_INPUT;
    if (product >= PRODUCT_PTX && !link->products[PRODUCT_CUBIN].size)
        return fail(link, NVJITLINK_ERROR_INTERNAL, "the link is not complete");
    if (product == PRODUCT_PTX && !link->wants_ptx)
        return fail(link, NVJITLINK_ERROR_INVALID_INPUT, "the linked PTX needs the options -lto and -ptx");
    const Text *text = &link->products[product];
    size_t length = text->size + (text->size && product != PRODUCT_CUBIN);
    if (size)
        *size = length;
    if (bytes)
        memcpy(bytes, text_string(text), length);
    return NVJITLINK_SUCCESS;
}

/* Programs that were built with NVIDIA's header call each function by a name that holds its release. */
#define RELEASED(Name) \
    HEDDLE_API __typeof__(nvJitLink##Name) __nvJitLink##Name##_13_0 __attribute__((alias("nvJitLink" #Name)));
#define GETTERS(Name, Byte, product)                                                                                  \
    nvJitLinkResult nvJitLinkGet##Name##Size(nvJitLinkHandle link, size_t *size)                                      \
    {                                                                                                                 \
        return get(link, product, size, NULL);                                                                        \
    }                                                                                                                 \
    nvJitLinkResult nvJitLinkGet##Name(nvJitLinkHandle link, Byte *bytes) { return get(link, product, NULL, bytes); } \
    RELEASED(Get##Name##Size) RELEASED(Get##Name)

GETTERS(ErrorLog, char, PRODUCT_ERRORS)
GETTERS(InfoLog, char, PRODUCT_INFO)
GETTERS(LinkedPtx, char, PRODUCT_PTX)
GETTERS(LinkedCubin, void, PRODUCT_CUBIN)
RELEASED(Create)
RELEASED(Destroy)
RELEASED(AddData)
RELEASED(AddFile)
RELEASED(Complete)
