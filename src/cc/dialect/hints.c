/* Cures for the errors that no rewrite can remove. */
#include "cc/dialect/dialect.h"

#define NO_CCCL "Thrust, CUB and libcu++ are not installed; `make setup` in Heddle's source folder fetches them"

static const struct {
    const char *message, *hint;
} hints[] = {
    {"reference to __host__ function '*' in __host__ __device__ function",
     "put the call inside #ifndef __CUDA_ARCH__, or mark the called function __host__ __device__"},
    {"reference to __device__ * in __host__ __device__ function", "put the use inside #ifdef __CUDA_ARCH__"},
    {"call to __host__ function from __",
     "device code can only call functions marked __device__ or __host__ __device__"},
    {"call to __device__ function from __host__ function", "to call it on the host too, mark it __host__ __device__"},
    {"reference to __host__ variable",
     "mark the variable __device__, __constant__ or constexpr, or pass it as an argument"},
    {"' cannot overload __",
     "give every declaration of the function the same __host__ and __device__, or rename yours"},
    {"initialization is not supported for __shared__",
     "declare it with no initialiser, and assign to it in the kernel"},
    {"dynamic initialization is not supported for __device__",
     "give the type a constexpr constructor, or fill the variable with cudaMemcpyToSymbol"},
    {"__shared__ variable '*' cannot be 'extern'",
     "dynamic shared memory is an array with no size: extern __shared__ T x[];"},
    {"cannot jump from", "put braces around the statements from the variable's declaration to the label"},
    {"variable-sized object may not be initialized", "leave out the initialiser, and fill the array with memset"},
    {"a type specifier is required for all declarations", "write the type that old C assumed: int"},
    {"call to __global__ function from __", "a kernel can launch another only with -rdc=true, and clang 22 or later"},
    {"reference to __global__ function '*' in __",
     "a kernel can launch another only with -rdc=true, and clang 22 or later"},
    {"needs target feature", "this needs a newer architecture, such as -arch=sm_80"},
    {"'thrust/*' file not found", NO_CCCL},
    {"'cub/*' file not found", NO_CCCL},
    {"'cuda/*' file not found", NO_CCCL},
};

bool message_matches(const char *messages, const char *pattern)
{
    size_t head = strcspn(pattern, "*");
    const char *tail = pattern + head + (pattern[head] == '*'), *end = messages + strlen(messages);
    for (const char *at = messages; (at = memmem(at, (size_t)(end - at), pattern, head)); at++)
        if (memmem(at + head, strcspn(at + head, "\n"), tail, strlen(tail)))
            return true;
    return false;
}

void dialect_add_hints(const char *messages, Text *text)
{
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (message_matches(messages, hints[i].message) && !strstr(text_string(text), hints[i].hint))
            text_format(text, "heddle: hint: %s\n", hints[i].hint);
}
