/* NVTX: marks, ranges and names that a program gives to a profiler. Without one they do nothing. */
#pragma once
#define NVTX_VERSION 3
#define NVTX_API
#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING (-2)

#include "../heddle/nvtx.h"

#include <stddef.h>

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st nvtxDomainRegistration, *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st nvtxStringRegistration, *nvtxStringHandle_t;
typedef struct nvtxResourceHandle *nvtxResourceHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN = 0, NVTX_COLOR_ARGB = 1 } nvtxColorType_t;

typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN = 0,
    NVTX_MESSAGE_TYPE_ASCII = 1,
    NVTX_MESSAGE_TYPE_UNICODE = 2,
    NVTX_MESSAGE_TYPE_REGISTERED = 3
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN = 0,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64 = 1,
    NVTX_PAYLOAD_TYPE_INT64 = 2,
    NVTX_PAYLOAD_TYPE_DOUBLE = 3,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32 = 4,
    NVTX_PAYLOAD_TYPE_INT32 = 5,
    NVTX_PAYLOAD_TYPE_FLOAT = 6
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

/* Zero it, then set `version` to NVTX_VERSION and `size` to NVTX_EVENT_ATTRIB_STRUCT_SIZE. */
typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef enum nvtxResourceGenericType_t {
    NVTX_RESOURCE_TYPE_UNKNOWN = 0,
    NVTX_RESOURCE_TYPE_GENERIC_POINTER = 65537,
    NVTX_RESOURCE_TYPE_GENERIC_HANDLE = 65538,
    NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE = 65539,
    NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX = 65540
} nvtxResourceGenericType_t;

typedef struct nvtxResourceAttributes_v0 {
    uint16_t version, size;
    int32_t identifierType;
    union identifier_t {
        const void *pValue;
        uint64_t ullValue;
    } identifier;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxResourceAttributes_v0, nvtxResourceAttributes_t;
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxResourceAttributes_t))

__HEDDLE_NVTX(CORE, 1, void, nvtxMarkEx, (const nvtxEventAttributes_t *event), (event), (void)0)
__HEDDLE_NVTX(CORE, 2, void, nvtxMarkA, (const char *text), (text), (void)0)
__HEDDLE_NVTX(CORE, 3, void, nvtxMarkW, (const wchar_t *text), (text), (void)0)
__HEDDLE_NVTX(CORE, 4, nvtxRangeId_t, nvtxRangeStartEx, (const nvtxEventAttributes_t *event), (event), 0)
__HEDDLE_NVTX(CORE, 5, nvtxRangeId_t, nvtxRangeStartA, (const char *text), (text), 0)
__HEDDLE_NVTX(CORE, 6, nvtxRangeId_t, nvtxRangeStartW, (const wchar_t *text), (text), 0)
__HEDDLE_NVTX(CORE, 7, void, nvtxRangeEnd, (nvtxRangeId_t range), (range), (void)0)
__HEDDLE_NVTX(CORE, 8, int, nvtxRangePushEx, (const nvtxEventAttributes_t *event), (event), NVTX_NO_PUSH_POP_TRACKING)
__HEDDLE_NVTX(CORE, 9, int, nvtxRangePushA, (const char *text), (text), NVTX_NO_PUSH_POP_TRACKING)
__HEDDLE_NVTX(CORE, 10, int, nvtxRangePushW, (const wchar_t *text), (text), NVTX_NO_PUSH_POP_TRACKING)
__HEDDLE_NVTX(CORE, 11, int, nvtxRangePop, (void), (), NVTX_NO_PUSH_POP_TRACKING)
__HEDDLE_NVTX(CORE, 12, void, nvtxNameCategoryA, (uint32_t id, const char *text), (id, text), (void)0)
__HEDDLE_NVTX(CORE, 13, void, nvtxNameCategoryW, (uint32_t id, const wchar_t *text), (id, text), (void)0)
__HEDDLE_NVTX(CORE, 14, void, nvtxNameOsThreadA, (uint32_t id, const char *text), (id, text), (void)0)
__HEDDLE_NVTX(CORE, 15, void, nvtxNameOsThreadW, (uint32_t id, const wchar_t *text), (id, text), (void)0)

/* A domain keeps one library's ranges and names apart from the program's. */
__HEDDLE_NVTX(CORE2, 1, void, nvtxDomainMarkEx, (nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event),
              (domain, event), (void)0)
__HEDDLE_NVTX(CORE2, 2, nvtxRangeId_t, nvtxDomainRangeStartEx,
              (nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event), (domain, event), 0)
__HEDDLE_NVTX(CORE2, 3, void, nvtxDomainRangeEnd, (nvtxDomainHandle_t domain, nvtxRangeId_t range), (domain, range),
              (void)0)
__HEDDLE_NVTX(CORE2, 4, int, nvtxDomainRangePushEx, (nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event),
              (domain, event), NVTX_NO_PUSH_POP_TRACKING)
__HEDDLE_NVTX(CORE2, 5, int, nvtxDomainRangePop, (nvtxDomainHandle_t domain), (domain), NVTX_NO_PUSH_POP_TRACKING)
__HEDDLE_NVTX(CORE2, 6, nvtxResourceHandle_t, nvtxDomainResourceCreate,
              (nvtxDomainHandle_t domain, nvtxResourceAttributes_t *resource), (domain, resource), 0)
__HEDDLE_NVTX(CORE2, 7, void, nvtxDomainResourceDestroy, (nvtxResourceHandle_t resource), (resource), (void)0)
__HEDDLE_NVTX(CORE2, 8, void, nvtxDomainNameCategoryA, (nvtxDomainHandle_t domain, uint32_t id, const char *text),
              (domain, id, text), (void)0)
__HEDDLE_NVTX(CORE2, 9, void, nvtxDomainNameCategoryW, (nvtxDomainHandle_t domain, uint32_t id, const wchar_t *text),
              (domain, id, text), (void)0)
__HEDDLE_NVTX(CORE2, 10, nvtxStringHandle_t, nvtxDomainRegisterStringA, (nvtxDomainHandle_t domain, const char *text),
              (domain, text), 0)
__HEDDLE_NVTX(CORE2, 11, nvtxStringHandle_t, nvtxDomainRegisterStringW,
              (nvtxDomainHandle_t domain, const wchar_t *text), (domain, text), 0)
__HEDDLE_NVTX(CORE2, 12, nvtxDomainHandle_t, nvtxDomainCreateA, (const char *text), (text), 0)
__HEDDLE_NVTX(CORE2, 13, nvtxDomainHandle_t, nvtxDomainCreateW, (const wchar_t *text), (text), 0)
__HEDDLE_NVTX(CORE2, 14, void, nvtxDomainDestroy, (nvtxDomainHandle_t domain), (domain), (void)0)
__HEDDLE_NVTX(CORE2, 15, void, nvtxInitialize, (const void *reserved), (reserved), (void)0)
