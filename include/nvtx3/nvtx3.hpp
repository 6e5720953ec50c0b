/* NVTX for C++: ranges that end with their scope, and attributes that are given in any order. */
#pragma once
#include "nvToolsExt.h"

#include <string>
#include <type_traits>
#include <utility>

#define NVTX3_CPP_VERSION_MAJOR 1
#define NVTX3_CPP_VERSION_MINOR 0
#define NVTX3_CPP_DEFINITIONS_V1_0

namespace nvtx3
{
inline namespace v1
{

/* A program names a domain by a type with a static member `name`. */
class domain
{
public:
    struct global {
    };

    template <class D = global> static const domain &get() noexcept
    {
        static const domain instance(create(static_cast<D *>(nullptr)));
        return instance;
    }
    domain(const domain &) = delete;
    operator nvtxDomainHandle_t() const noexcept { return handle_; }

private:
    explicit domain(nvtxDomainHandle_t handle) : handle_(handle) {}
    static nvtxDomainHandle_t create(global *) { return nullptr; }
    static nvtxDomainHandle_t create(const char *name) { return nvtxDomainCreateA(name); }
    static nvtxDomainHandle_t create(const wchar_t *name) { return nvtxDomainCreateW(name); }
    template <class D> static nvtxDomainHandle_t create(D *) { return create(+D::name); }

    nvtxDomainHandle_t handle_;
};

struct rgb {
    using component_type = uint8_t;
    constexpr rgb(uint8_t r, uint8_t g, uint8_t b) noexcept : red(r), green(g), blue(b) {}
    uint8_t red, green, blue;
};

struct argb : rgb {
    constexpr argb(uint8_t a, uint8_t r, uint8_t g, uint8_t b) noexcept : rgb(r, g, b), alpha(a) {}
    uint8_t alpha;
};

class color
{
public:
    using value_type = uint32_t;
    constexpr explicit color(uint32_t value) noexcept : value_(value) {}
    constexpr color(argb c) noexcept : value_(uint32_t(c.alpha) << 24 | c.red << 16 | c.green << 8 | c.blue) {}
    constexpr color(rgb c) noexcept : color(argb(0xff, c.red, c.green, c.blue)) {}
    constexpr uint32_t get_value() const noexcept { return value_; }
    constexpr nvtxColorType_t get_type() const noexcept { return NVTX_COLOR_ARGB; }

private:
    uint32_t value_;
};

class category
{
public:
    using id_type = uint32_t;
    constexpr explicit category(uint32_t id) noexcept : id_(id) {}
    constexpr uint32_t get_id() const noexcept { return id_; }

private:
    uint32_t id_;
};

template <class D = domain::global> struct named_category_in : category {
    named_category_in(uint32_t id, const char *name) noexcept : category(id)
    {
        nvtxDomainNameCategoryA(domain::get<D>(), id, name);
    }
    named_category_in(uint32_t id, const wchar_t *name) noexcept : category(id)
    {
        nvtxDomainNameCategoryW(domain::get<D>(), id, name);
    }

    /* C has static members `id` and `name`. */
    template <class C> static const named_category_in &get() noexcept
    {
        static const named_category_in instance(C::id, C::name);
        return instance;
    }
};
using named_category = named_category_in<>;

template <class D = domain::global> class registered_string_in
{
public:
    explicit registered_string_in(const char *text) noexcept
        : handle_(nvtxDomainRegisterStringA(domain::get<D>(), text))
    {
    }
    explicit registered_string_in(const wchar_t *text) noexcept
        : handle_(nvtxDomainRegisterStringW(domain::get<D>(), text))
    {
    }
    template <class Char>
    explicit registered_string_in(const std::basic_string<Char> &text) noexcept : registered_string_in(text.c_str())
    {
    }

    /* M has a static member `message`. */
    template <class M> static const registered_string_in &get() noexcept
    {
        static const registered_string_in instance(M::message);
        return instance;
    }
    nvtxStringHandle_t get_handle() const noexcept { return handle_; }

private:
    nvtxStringHandle_t handle_;
};
using registered_string = registered_string_in<>;

/* It points to the text, and does not copy it. */
class message
{
public:
    using value_type = nvtxMessageValue_t;
    message(const char *text) noexcept : type_(NVTX_MESSAGE_TYPE_ASCII) { value_.ascii = text; }
    message(const wchar_t *text) noexcept : type_(NVTX_MESSAGE_TYPE_UNICODE) { value_.unicode = text; }
    message(nvtxStringHandle_t text) noexcept : type_(NVTX_MESSAGE_TYPE_REGISTERED) { value_.registered = text; }
    template <class Char> message(const std::basic_string<Char> &text) noexcept : message(text.c_str()) {}
    template <class D> message(const registered_string_in<D> &text) noexcept : message(text.get_handle()) {}
    value_type get_value() const noexcept { return value_; }
    nvtxMessageType_t get_type() const noexcept { return type_; }

private:
    nvtxMessageType_t type_;
    value_type value_;
};

class payload
{
public:
    using value_type = nvtxEventAttributes_t::payload_t;
    explicit payload(int64_t number) noexcept : type_(NVTX_PAYLOAD_TYPE_INT64) { value_.llValue = number; }
    explicit payload(int32_t number) noexcept : type_(NVTX_PAYLOAD_TYPE_INT32) { value_.iValue = number; }
    explicit payload(uint64_t number) noexcept : type_(NVTX_PAYLOAD_TYPE_UNSIGNED_INT64) { value_.ullValue = number; }
    explicit payload(uint32_t number) noexcept : type_(NVTX_PAYLOAD_TYPE_UNSIGNED_INT32) { value_.uiValue = number; }
    explicit payload(float number) noexcept : type_(NVTX_PAYLOAD_TYPE_FLOAT) { value_.fValue = number; }
    explicit payload(double number) noexcept : type_(NVTX_PAYLOAD_TYPE_DOUBLE) { value_.dValue = number; }
    value_type get_value() const noexcept { return value_; }
    nvtxPayloadType_t get_type() const noexcept { return type_; }

private:
    nvtxPayloadType_t type_;
    value_type value_{};
};

/* Of two arguments of one kind, the first counts. */
class event_attributes
{
public:
    using value_type = nvtxEventAttributes_t;
    event_attributes() noexcept : value_()
    {
        value_.version = NVTX_VERSION;
        value_.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    }
    template <class First, class... Rest>
    explicit event_attributes(const First &first, const Rest &...rest) noexcept : event_attributes(rest...)
    {
        set(first);
    }
    const value_type *get() const noexcept { return &value_; }

private:
    void set(const category &part) { value_.category = part.get_id(); }
    void set(const color &part) { value_.colorType = part.get_type(), value_.color = part.get_value(); }
    void set(const payload &part) { value_.payloadType = part.get_type(), value_.payload = part.get_value(); }
    void set(const message &part) { value_.messageType = part.get_type(), value_.message = part.get_value(); }

    value_type value_;
};

/* Wherever these take `parts`, that is an event_attributes or what one is made from. */

template <class D = domain::global, class... Parts> void mark_in(const Parts &...parts) noexcept
{
    nvtxDomainMarkEx(domain::get<D>(), event_attributes(parts...).get());
}
template <class... Parts> void mark(const Parts &...parts) noexcept { mark_in<>(parts...); }

template <class D = domain::global> struct scoped_range_in {
    template <class... Parts> explicit scoped_range_in(const Parts &...parts) noexcept
    {
        nvtxDomainRangePushEx(domain::get<D>(), event_attributes(parts...).get());
    }
    scoped_range_in(const scoped_range_in &) = delete;
#if defined(__CUDA__) && defined(__CUDA_ARCH__)
    /* CUB keeps an empty optional of one in functions that kernels call too. */
    __attribute__((host, device)) ~scoped_range_in() {}
#else
    ~scoped_range_in() { nvtxDomainRangePop(domain::get<D>()); }
#endif
};
using scoped_range = scoped_range_in<>;

/* A range that may end in another scope or thread. */
class range_handle
{
public:
    using value_type = nvtxRangeId_t;
    constexpr range_handle(std::nullptr_t = nullptr) noexcept : id_(0) {}
    constexpr explicit range_handle(nvtxRangeId_t id) noexcept : id_(id) {}
    constexpr explicit operator bool() const noexcept { return id_ != 0; }
    constexpr nvtxRangeId_t get_value() const noexcept { return id_; }
    friend constexpr bool operator==(range_handle a, range_handle b) noexcept { return a.id_ == b.id_; }
    friend constexpr bool operator!=(range_handle a, range_handle b) noexcept { return a.id_ != b.id_; }

private:
    nvtxRangeId_t id_;
};

template <class D = domain::global, class... Parts> range_handle start_range_in(const Parts &...parts) noexcept
{
    return range_handle(nvtxDomainRangeStartEx(domain::get<D>(), event_attributes(parts...).get()));
}
template <class... Parts> range_handle start_range(const Parts &...parts) noexcept
{
    return start_range_in<>(parts...);
}

template <class D = domain::global> void end_range_in(range_handle range) noexcept
{
    nvtxDomainRangeEnd(domain::get<D>(), range.get_value());
}
inline void end_range(range_handle range) noexcept { end_range_in<>(range); }

template <class D = domain::global> class unique_range_in
{
public:
    template <class... Parts>
    explicit unique_range_in(const Parts &...parts) noexcept : range_(start_range_in<D>(parts...))
    {
    }
    unique_range_in(unique_range_in &&other) noexcept { std::swap(range_, other.range_); }
    unique_range_in &operator=(unique_range_in other) noexcept { return std::swap(range_, other.range_), *this; }
    ~unique_range_in()
    {
        if (range_)
            end_range_in<D>(range_);
    }

private:
    range_handle range_;
};
using unique_range = unique_range_in<>;

namespace detail
{
template <class D> class conditional_range
{
public:
    conditional_range(bool wanted, const registered_string_in<D> &name) noexcept : open_(wanted)
    {
        if (open_)
            nvtxDomainRangePushEx(domain::get<D>(), event_attributes(name).get());
    }
    conditional_range(const conditional_range &) = delete;
    ~conditional_range()
    {
        if (open_)
            nvtxDomainRangePop(domain::get<D>());
    }

private:
    bool open_;
};
} // namespace detail
} // namespace v1
} // namespace nvtx3

/* A range over the rest of a function, under the function's name. */
#define NVTX3_FUNC_RANGE_IF_IN(D, condition)                              \
    static const ::nvtx3::registered_string_in<D> __nvtx3_name(__func__); \
    const ::nvtx3::detail::conditional_range<D> __nvtx3_range(condition, __nvtx3_name);
#define NVTX3_FUNC_RANGE_IN(D) NVTX3_FUNC_RANGE_IF_IN(D, true)
#define NVTX3_FUNC_RANGE_IF(condition) NVTX3_FUNC_RANGE_IF_IN(::nvtx3::domain::global, condition)
#define NVTX3_FUNC_RANGE() NVTX3_FUNC_RANGE_IF(true)
