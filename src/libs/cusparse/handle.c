/* Handles, versions, the names of statuses, and the descriptor that goes with bare arrays. */
#include "libs/common/library.h"
#include "libs/cusparse/checks.h"

#include <stdlib.h>

#define name __func__

Status cusparseCreate(Handle **handle)
{
    REQUIRE(handle);
    CUcontext context;
    if (library_context(&context) != CUDA_SUCCESS)
        return CUSPARSE_STATUS_NOT_INITIALIZED;
    return create_object(name, handle, &(Handle){0}, sizeof(Handle));
}

Status cusparseDestroy(Handle *handle)
{
    free(handle);
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseGetVersion(Handle *handle, int *version)
{
    REQUIRE(handle && version);
    *version = CUSPARSE_VERSION;
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseGetProperty(libraryPropertyType type, int *value)
{
    static const int parts[] = {
        [MAJOR_VERSION] = CUSPARSE_VER_MAJOR, [MINOR_VERSION] = CUSPARSE_VER_MINOR, [PATCH_LEVEL] = CUSPARSE_VER_PATCH};
    REQUIRE(value && (unsigned)type < COUNT_OF(parts));
    *value = parts[type];
    return CUSPARSE_STATUS_SUCCESS;
}

const char *cusparseGetErrorName(Status status) { return sparse_status_name(status); }
const char *cusparseGetErrorString(Status status) { return sparse_status_text(status); }

#define HANDLE_SETTING(Setting, Type, field, valid)          \
    Status cusparseSet##Setting(Handle *handle, Type field)  \
    {                                                        \
        REQUIRE(handle && (valid));                          \
        handle->field = field;                               \
        return CUSPARSE_STATUS_SUCCESS;                      \
    }                                                        \
    Status cusparseGet##Setting(Handle *handle, Type *field) \
    {                                                        \
        REQUIRE(handle && field);                            \
        *field = handle->field;                              \
        return CUSPARSE_STATUS_SUCCESS;                      \
    }
HANDLE_SETTING(Stream, cudaStream_t, stream, true)
HANDLE_SETTING(PointerMode, cusparsePointerMode_t, pointer_mode, is_flag(pointer_mode))

Status cusparseCreateMatDescr(Layout **layout) { return create_object(name, layout, &(Layout){0}, sizeof(Layout)); }

Status cusparseDestroyMatDescr(Layout *layout)
{
    free(layout);
    return CUSPARSE_STATUS_SUCCESS;
}

#define LAYOUT_SETTING(Setting, Type, field, last)             \
    Status cusparseSetMat##Setting(Layout *layout, Type field) \
    {                                                          \
        REQUIRE_HANDLE(layout);                                \
        REQUIRE((unsigned)field <= (last));                    \
        layout->field = field;                                 \
        return CUSPARSE_STATUS_SUCCESS;                        \
    }                                                          \
    Type cusparseGetMat##Setting(Layout *layout) { return layout ? layout->field : 0; }
LAYOUT_SETTING(Type, cusparseMatrixType_t, type, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
LAYOUT_SETTING(FillMode, cusparseFillMode_t, fill, CUSPARSE_FILL_MODE_UPPER)
LAYOUT_SETTING(DiagType, cusparseDiagType_t, diagonal, CUSPARSE_DIAG_TYPE_UNIT)
LAYOUT_SETTING(IndexBase, cusparseIndexBase_t, base, CUSPARSE_INDEX_BASE_ONE)
