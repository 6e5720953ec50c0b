/* All that Heddle knows of oneDNN, in its releases 2 and 3. It runs on the calling thread alone, as the work has
 * already been shared among our workers. */
#include "base/diag.h"
#include "libs/common/matrix.h"
#include "libs/cudnn/cpu/correlate.h"
#include "libs/cudnn/cpu/scratch.h"

#include <dnnl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    RECIPES_KEPT = 512,
    CHUNK_ELEMENTS = 128 << 10, /* Of x and y: so few are still in the cache after a change of layout. */
};

/* ---- What differs between the releases ---- */

static dnnl_engine_t engine;
static dnnl_primitive_attr_t attributes;

#if DNNL_VERSION_MAJOR >= 3
typedef const_dnnl_memory_desc_t Layout;
#define LAYOUT(description) (description)
#define layout_by_strides dnnl_memory_desc_create_with_strides
#define layout_by_tag dnnl_memory_desc_create_with_tag
#define layout_destroy dnnl_memory_desc_destroy
#define DESIGN_FORWARD(design, ...) \
    dnnl_convolution_forward_primitive_desc_create(design, engine, __VA_ARGS__, attributes)
#define DESIGN_BACKWARD(design, pass, forward, ...) \
    dnnl_convolution_##pass##_primitive_desc_create(design, engine, __VA_ARGS__, forward, attributes)
#else
typedef const dnnl_memory_desc_t *Layout;
#define LAYOUT(description) (&(description))
#define layout_by_strides dnnl_memory_desc_init_by_strides
#define layout_by_tag dnnl_memory_desc_init_by_tag
#define layout_destroy(description) (void)(description)
#define DESIGN_FORWARD(design, ...) DESIGN_BACKWARD(design, forward, NULL, __VA_ARGS__)
#define DESIGN_BACKWARD(design, pass, forward, ...)                                         \
    ({                                                                                      \
        dnnl_convolution_desc_t operation;                                                  \
        dnnl_dilated_convolution_##pass##_desc_init(&operation, __VA_ARGS__)                \
            ?: dnnl_primitive_desc_create(design, &operation, attributes, engine, forward); \
    })
#endif

/* ---- Recipes: the primitives for one shape ---- */

/* How a tensor reaches the convolution. */
typedef struct {
    dnnl_memory_desc_t given;
    Layout used;
    dnnl_primitive_t reorder; /* NULL if the two are the same. */
} Route;

typedef struct {
    Correlation shape; /* Without data. */
    _Atomic unsigned users;
    dnnl_primitive_t convolution; /* NULL if oneDNN refused. */
    Route routes[ROLE_COUNT];
    size_t scratchpad_size; /* The most that any of the primitives needs. */
} Recipe;

static const struct {
    dnnl_query_t query;
    int argument;
} roles[ROLE_COUNT][2] = {
    [ROLE_X] = {{dnnl_query_src_md, DNNL_ARG_SRC}, {dnnl_query_diff_src_md, DNNL_ARG_DIFF_SRC}},
    [ROLE_W] = {{dnnl_query_weights_md, DNNL_ARG_WEIGHTS}, {dnnl_query_diff_weights_md, DNNL_ARG_DIFF_WEIGHTS}},
    [ROLE_Y] = {{dnnl_query_dst_md, DNNL_ARG_DST}, {dnnl_query_diff_dst_md, DNNL_ARG_DIFF_DST}},
};

static bool is_gradient(Role role, Role sought) { return sought != ROLE_Y && (role == sought || role == ROLE_Y); }

static Layout layout_in(dnnl_primitive_t primitive, dnnl_query_t query)
{
    const_dnnl_primitive_desc_t design = NULL;
    dnnl_primitive_get_primitive_desc(primitive, &design);
    return dnnl_primitive_desc_query_md(design, query, 0);
}

/* Takes over `design`. */
static dnnl_primitive_t build(Recipe *recipe, dnnl_primitive_desc_t design)
{
    dnnl_primitive_t primitive = NULL;
    if (design && dnnl_primitive_create(&primitive, design) == dnnl_success) {
        size_t size = dnnl_memory_desc_get_size(layout_in(primitive, dnnl_query_scratchpad_md));
        recipe->scratchpad_size = MAX(recipe->scratchpad_size, size);
    }
    dnnl_primitive_desc_destroy(design);
    return primitive;
}

/* oneDNN gives the groups of a filter an axis of their own. */
static Tensor with_group_axis(Tensor w, int groups)
{
    memmove(w.size + 1, w.size, w.rank * sizeof *w.size);
    memmove(w.stride + 1, w.stride, w.rank++ * sizeof *w.stride);
    w.size[0] = groups;
    w.size[1] /= groups;
    w.stride[0] *= w.size[1];
    return w;
}

static dnnl_primitive_desc_t design_convolution(const Correlation *c, Layout x, Layout w, Layout y)
{
    dnnl_dims_t strides = {0}, gaps = {0}, padding = {0};
    for (int axis = 0; axis < MAX_SPACE; axis++) {
        strides[axis] = c->slides[axis].stride;
        gaps[axis] = c->slides[axis].dilation - 1;
        padding[axis] = c->slides[axis].padding;
    }
    const dnnl_alg_kind_t direct = dnnl_convolution_direct;
    dnnl_primitive_desc_t forward = NULL, backward = NULL;
    if (DESIGN_FORWARD(&forward, dnnl_forward_training, direct, x, w, NULL, y, strides, gaps, padding, padding))
        return NULL;
    if (c->sought == ROLE_Y)
        return forward;
    dnnl_status_t status = c->sought == ROLE_X ? DESIGN_BACKWARD(&backward, backward_data, forward, direct, x, w, y,
                                                                 strides, gaps, padding, padding)
                                               : DESIGN_BACKWARD(&backward, backward_weights, forward, direct, x, w,
                                                                 NULL, y, strides, gaps, padding, padding);
    dnnl_primitive_desc_destroy(forward);
    return status == dnnl_success ? backward : NULL;
}

/* oneDNN falls back on matrix products or plain loops where it has no kernel for a layout. */
static bool has_kernel(dnnl_primitive_desc_t design)
{
    const char *name;
    return design && dnnl_primitive_desc_query(design, dnnl_query_impl_info_str, 0, (void *)&name) == dnnl_success &&
           !strstr(name, "ref") && !strstr(name, "gemm:");
}

static bool is_channels_last(const Correlation *c)
{
    return tensor_is_packed(c->tensors[ROLE_X], true) && tensor_is_packed(c->tensors[ROLE_Y], true);
}

/* NHWC is used as it lies if there is a kernel for that. All other layouts are left to oneDNN's choice. */
static dnnl_primitive_desc_t choose_design(const Recipe *recipe, dnnl_memory_desc_t *any)
{
    const Correlation *c = &recipe->shape;
    if (is_channels_last(c)) {
        dnnl_primitive_desc_t design = design_convolution(c, LAYOUT(recipe->routes[ROLE_X].given), LAYOUT(any[ROLE_W]),
                                                          LAYOUT(recipe->routes[ROLE_Y].given));
        if (has_kernel(design))
            return design;
        dnnl_primitive_desc_destroy(design);
    }
    return design_convolution(c, LAYOUT(any[ROLE_X]), LAYOUT(any[ROLE_W]), LAYOUT(any[ROLE_Y]));
}

static bool plan_route(Recipe *recipe, Role role)
{
    Route *route = &recipe->routes[role];
    Role sought = recipe->shape.sought;
    route->used = layout_in(recipe->convolution, roles[role][is_gradient(role, sought)].query);
    if (dnnl_memory_desc_equal(LAYOUT(route->given), route->used))
        return true;
    Layout from = role == sought ? route->used : LAYOUT(route->given);
    Layout to = role == sought ? LAYOUT(route->given) : route->used;
    dnnl_primitive_desc_t design = NULL;
    dnnl_reorder_primitive_desc_create(&design, from, engine, to, engine, attributes);
    route->reorder = build(recipe, design);
    return route->reorder;
}

static void prepare(Recipe *recipe)
{
    dnnl_memory_desc_t any[ROLE_COUNT] = {0};
    bool described = true;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Tensor t = recipe->shape.tensors[role];
        if (role == ROLE_W && recipe->shape.groups > 1)
            t = with_group_axis(t, recipe->shape.groups);
        dnnl_dims_t size = {0}, stride = {0};
        memcpy(size, t.size, sizeof t.size);
        memcpy(stride, t.stride, sizeof t.stride);
        described &= layout_by_strides(&recipe->routes[role].given, t.rank, size, dnnl_f32, stride) == dnnl_success &&
                     layout_by_tag(&any[role], t.rank, size, dnnl_f32, dnnl_format_tag_any) == dnnl_success;
    }
    recipe->convolution = described ? build(recipe, choose_design(recipe, any)) : NULL;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        layout_destroy(any[role]);
        if (recipe->convolution && !plan_route(recipe, role)) {
            dnnl_primitive_destroy(recipe->convolution);
            recipe->convolution = NULL;
        }
    }
}

static void release(Recipe *recipe)
{
    if (!recipe || --recipe->users)
        return;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        layout_destroy(recipe->routes[role].given);
        dnnl_primitive_destroy(recipe->routes[role].reorder);
    }
    dnnl_primitive_destroy(recipe->convolution);
    free(recipe);
}

static void start_engine(void)
{
    /* With scratchpads of our own, several workers can run one primitive at once. */
    if (dnnl_primitive_attr_create(&attributes) == dnnl_success &&
        dnnl_primitive_attr_set_scratchpad_mode(attributes, dnnl_scratchpad_mode_user) == dnnl_success)
        dnnl_engine_create(&engine, dnnl_cpu, 0);
}

_Static_assert(sizeof(Correlation) == ROLE_COUNT * sizeof(Tensor) + 2 * sizeof(int) + MAX_SPACE * sizeof(Slide),
               "shapes are compared as bytes");

/* The caller releases the result. The list is in order of last use, and holds a reference to each. */
static Recipe *find_recipe(const Correlation *shape)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Recipe *kept[RECIPES_KEPT];
    pthread_mutex_lock(&lock);
    if (!engine)
        start_engine();
    size_t at = 0;
    while (at < RECIPES_KEPT - 1 && kept[at] && memcmp(&kept[at]->shape, shape, sizeof *shape) != 0)
        at++;
    Recipe *recipe = kept[at];
    if (!recipe || memcmp(&recipe->shape, shape, sizeof *shape) != 0) {
        release(recipe);
        recipe = kept[at] = engine ? malloc(sizeof *recipe) : NULL;
        if (recipe) {
            *recipe = (Recipe){.shape = *shape, .users = 1};
            prepare(recipe);
        }
    }
    if (recipe) {
        memmove(kept + 1, kept, at * sizeof *kept);
        kept[0] = recipe;
        recipe->users++;
    }
    pthread_mutex_unlock(&lock);
    return recipe;
}

/* ---- Running ---- */

typedef struct {
    const Recipe *recipe;
    dnnl_stream_t stream;
    char *given[ROLE_COUNT], *reordered[ROLE_COUNT], *scratchpad;
    float *addend; /* Where each chunk but the first leaves its gradient of the filter. */
} Run;

typedef struct {
    int argument;
    Layout layout;
    void *data;
} Operand;

static bool execute(const Run *run, dnnl_primitive_t primitive, const Operand *operands, int count)
{
    Operand scratchpad = {DNNL_ARG_SCRATCHPAD, layout_in(primitive, dnnl_query_scratchpad_md), run->scratchpad};
    dnnl_exec_arg_t arguments[ROLE_COUNT + 1] = {0};
    bool good = true;
    for (int i = 0; i <= count; i++) {
        const Operand *operand = i < count ? &operands[i] : &scratchpad;
        arguments[i].arg = operand->argument;
        good &= dnnl_memory_create(&arguments[i].memory, operand->layout, engine, operand->data) == dnnl_success;
    }
    good = good && dnnl_primitive_execute(primitive, run->stream, count + 1, arguments) == dnnl_success &&
           dnnl_stream_wait(run->stream) == dnnl_success;
    for (int i = 0; i <= count; i++)
        dnnl_memory_destroy(arguments[i].memory);
    return good;
}

static bool reorder(const Run *run, Role role)
{
    const Route *route = &run->recipe->routes[role];
    bool outwards = role == run->recipe->shape.sought;
    Operand operands[] = {{outwards ? DNNL_ARG_TO : DNNL_ARG_FROM, LAYOUT(route->given), run->given[role]},
                          {outwards ? DNNL_ARG_FROM : DNNL_ARG_TO, route->used, run->reordered[role]}};
    return !route->reorder || execute(run, route->reorder, operands, COUNT_OF(operands));
}

static bool run_chunk(const Run *run, bool is_first, bool is_last)
{
    Role sought = run->recipe->shape.sought;
    Operand operands[ROLE_COUNT];
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (role != sought && (role != ROLE_W || is_first) && !reorder(run, role))
            return false;
        operands[role] = (Operand){roles[role][is_gradient(role, sought)].argument, run->recipe->routes[role].used,
                                   run->reordered[role] ?: run->given[role]};
    }
    float *sum = operands[ROLE_W].data;
    bool adds = sought == ROLE_W && !is_first;
    if (adds)
        operands[ROLE_W].data = run->addend;
    if (!execute(run, run->recipe->convolution, operands, ROLE_COUNT))
        return false;
    if (adds)
        line_combine(CUDA_R_32F, dnnl_memory_desc_get_size(operands[ROLE_W].layout) / sizeof *sum, 1, run->addend, 1,
                     sum);
    return (sought == ROLE_W && !is_last) || reorder(run, sought);
}

static bool follow(const Recipe *recipe, const Tensor *tensors)
{
    Scratch scratch = {0};
    Run run = {.recipe = recipe, .scratchpad = scratch_bytes(&scratch, recipe->scratchpad_size)};
    bool good = run.scratchpad && dnnl_stream_create(&run.stream, engine, dnnl_stream_default_flags) == dnnl_success;
    for (Role role = 0; good && role < ROLE_COUNT; role++)
        if (recipe->routes[role].reorder) {
            run.reordered[role] = scratch_bytes(&scratch, dnnl_memory_desc_get_size(recipe->routes[role].used));
            good = run.reordered[role];
        }
    int64_t chunk = recipe->shape.tensors[ROLE_X].size[AXIS_IMAGE], images = tensors[ROLE_X].size[AXIS_IMAGE];
    if (good && recipe->shape.sought == ROLE_W && chunk < images) {
        run.addend = scratch_bytes(&scratch, dnnl_memory_desc_get_size(recipe->routes[ROLE_W].used));
        good = run.addend;
    }
    for (int64_t first = 0; good && first < images; first += chunk) {
        for (Role role = 0; role < ROLE_COUNT; role++)
            run.given[role] = tensor_slice(tensors[role], AXIS_IMAGE, role == ROLE_W ? 0 : first, chunk).data;
        good = run_chunk(&run, first == 0, first + chunk == images);
    }
    dnnl_stream_destroy(run.stream);
    scratch_release(&scratch);
    return good;
}

/* How many images a primitive takes. It divides the batch, so that one recipe serves. */
static int64_t chunk_size(const Correlation *c)
{
    int64_t images = c->tensors[ROLE_X].size[AXIS_IMAGE];
    if (c->sought == ROLE_W && is_channels_last(c)) /* Nothing changes its layout, so chunks would only add sums. */
        return images;
    size_t per_image = (tensor_count(c->tensors[ROLE_X]) + tensor_count(c->tensors[ROLE_Y])) / images;
    int64_t chunk = (int64_t)divide_up(MAX(CHUNK_ELEMENTS, 2 * tensor_count(c->tensors[ROLE_W])), per_image);
    for (chunk = MIN(chunk, images); images % chunk;)
        chunk--;
    return chunk;
}

/* These bind to the OpenMP that oneDNN binds to, if it has one. The setting belongs to the thread, which may be one of
 * the program's that helps while it waits. */
__attribute__((weak)) int omp_get_max_threads(void);
__attribute__((weak)) void omp_set_num_threads(int count);

static int limit_threads(int count)
{
    if (!omp_get_max_threads || !omp_set_num_threads)
        return count;
    int before = omp_get_max_threads();
    omp_set_num_threads(count);
    return before;
}

bool onednn_correlate(const Correlation *correlation)
{
    Correlation shape = *correlation;
    for (Role role = 0; role < ROLE_COUNT; role++)
        shape.tensors[role].data = NULL;
    shape.tensors[ROLE_X].size[AXIS_IMAGE] = shape.tensors[ROLE_Y].size[AXIS_IMAGE] = chunk_size(correlation);

    int threads = limit_threads(1);
    Recipe *recipe = find_recipe(&shape);
    bool done = recipe && recipe->convolution && follow(recipe, correlation->tensors);
    release(recipe);
    limit_threads(threads);
    if (!done)
        diag_log("api", "oneDNN did not take a convolution, so it runs more slowly, in doubles");
    return done;
}
