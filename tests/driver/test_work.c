/* Streams, library tasks and graphs. */
#include "abi/driver.h"
#include "fixture.h"

#include <stdio.h>

static void a_stream_waits_for_a_word(void **state)
{
    CUstream waiting = new_stream(0), writing = new_stream(0);
    CUdeviceptr number = new_number(), word = new_number();
    OK(cuMemsetD32(word, 0xfffffff0, 1));
    OK(cuStreamWaitValue32(waiting, word, 3, CU_STREAM_WAIT_VALUE_GEQ));
    OK(launch(append, waiting, number, 2));
    OK(launch(append, writing, number, 1));
    OK(cuStreamSynchronize(writing));
    FAILS(NOT_READY, cuStreamQuery(waiting));
    OK(cuStreamWriteValue32(writing, word, 3, 0));
    assert_int_equal(read_number(number), 12);
}

static void a_kernel_that_spins_lets_another_stream_release_it(void **state)
{
    CUdeviceptr flags = new_number();
    CUstream first = new_stream(0), second = new_stream(0);
    OK(launch(spin, first, flags, 0));
    OK(launch(append, second, flags, 1));
    assert_int_equal(read_number(flags), 1);
}

static void a_kernel_that_spins_lets_the_host_release_it(void **state)
{
    atomic_uint *flag;
    CUstream first = new_stream(CU_STREAM_NON_BLOCKING), second = new_stream(0);
    CUdeviceptr number = new_number();
    OK(cuMemAllocHost((void **)&flag, 8));
    for (int i = 0; i < 20; i++) {
        *flag = 0;
        OK(launch(spin, first, (CUdeviceptr)flag, 0));
        OK(launch(append, second, number, 0));
        OK(cuStreamSynchronize(second));
        FAILS(NOT_READY, cuStreamQuery(first));
        *flag = 1;
        OK(cuStreamSynchronize(first));
    }
}

static void try_to_allocate(void *result) { *(CUresult *)result = cuMemAlloc(&(CUdeviceptr){0}, 8); }

static void a_host_function_may_not_call_cuda(void **state)
{
    CUresult result = CUDA_SUCCESS;
    OK(cuLaunchHostFunc(NULL, try_to_allocate, &result));
    OK(cuCtxSynchronize());
    FAILS(NOT_PERMITTED, result);
}

static void the_twins_use_the_threads_own_stream(void **state)
{
    atomic_bool gate = false;
    CUstream blocking = new_stream(0);
    CUdeviceptr number = new_number();
    unsigned digit = 1;
    OK(cuCtxSynchronize());
    OK(cuLaunchHostFunc(blocking, hold, &gate));
    OK(launch(append, blocking, number, 2));
    OK(cuLaunchKernel_ptsz(append, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&number, &digit}, NULL));
    OK(cuStreamSynchronize_ptsz(NULL));
    gate = true;
    assert_int_equal(read_number(number), 12);
}

static void an_event_orders_a_whole_context(void **state)
{
    atomic_bool gate = false;
    CUevent event;
    OK(cuEventCreate(&event, 0));
    OK(cuLaunchHostFunc(new_stream(CU_STREAM_NON_BLOCKING), hold, &gate));
    OK(cuCtxRecordEvent(context, event));
    FAILS(NOT_READY, cuEventQuery(event));
    OK(cuCtxWaitEvent(context, event));
    CUstream later = new_stream(CU_STREAM_NON_BLOCKING);
    OK(cuEventRecord(event, later));
    FAILS(NOT_READY, cuStreamQuery(later));
    gate = true;
    OK(cuEventSynchronize(event));
}

static void the_old_launch_calls_work(void **state)
{
    CUdeviceptr number = new_number();
    OK(cuFuncSetBlockShape(append, 1, 1, 1));
    OK(cuParamSetv(append, 0, &number, sizeof number));
    OK(cuParamSeti(append, 8, 3));
    OK(cuParamSetSize(append, 12));
    OK(cuLaunchGrid(append, 1, 1));
    OK(cuParamSeti(append, 8, 4));
    OK(cuLaunch(append));
    assert_int_equal(read_number(number), 34);
}

typedef struct {
    unsigned *cells, padding[100], step;
} Adding;

static void add_to_cell(const void *arguments, size_t item)
{
    const Adding *adding = arguments;
    adding->cells[item] += adding->step;
}

static CUgraphExec instantiate(CUgraph graph)
{
    CUgraphExec executable;
    OK(cuGraphInstantiate(&executable, graph, 0));
    return executable;
}

static void library_tasks_run_in_order_and_under_capture(void **state)
{
    enum { CELLS = 1000 };
    CUstream stream = new_stream(0);
    CUdeviceptr cells;
    CUgraph graph;
    OK(cuMemAlloc(&cells, 4 * CELLS));
    Adding adding = {.cells = (unsigned *)cells, .step = 1};
    HeddleRange range = {adding.cells, 4 * CELLS, .reads = true, .writes = true};
    HeddleTask task = {"add", add_to_cell, CELLS, &adding, sizeof adding, &range, 1};
    OK(cuMemsetD32Async(cells, 5, CELLS, stream));
    OK(heddleLaunchTask(&task, stream));
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(launch(append, stream, cells, 0));
    adding.step = 2;
    OK(heddleLaunchTask(&task, stream));
    OK(cuStreamEndCapture(stream, &graph));
    adding.step = 0;
    CUgraphExec executable = instantiate(graph);
    OK(cuGraphLaunch(executable, stream));
    OK(cuGraphLaunch(executable, stream));
    assert_int_equal(read_number(cells), 622);
    assert_int_equal(read_number(cells + 4 * (CELLS - 1)), 10);
}

static CUgraph new_graph(void)
{
    CUgraph graph;
    OK(cuGraphCreate(&graph, 0));
    return graph;
}

static CUgraphNode add_append(CUgraph graph, CUgraphNode after, CUdeviceptr number, unsigned digit)
{
    CUgraphNode node;
    CUDA_KERNEL_NODE_PARAMS kernel = {append, 1, 1, 1, 1, 1, 1, 0, (void *[]){&number, &digit}};
    OK(cuGraphAddKernelNode(&node, graph, &after, after != NULL, &kernel));
    return node;
}

/* The nodes are made in a random order, and edges that imply nothing new are added to the chain that orders them. */
static void random_graphs_run_in_the_order_of_their_edges(void **state)
{
    srand(1);
    for (int round = 0; round < 50; round++) {
        CUgraph graph = new_graph(), clone;
        CUgraphNode nodes[10] = {NULL};
        CUdeviceptr number = new_number();
        for (unsigned made = 0, digit; made < 9;)
            if (!nodes[digit = 1 + (unsigned)rand() % 9] && ++made)
                nodes[digit] = add_append(graph, NULL, number, digit);
        for (int to = 2; to <= 9; to++)
            for (int from = 1; from < to; from++)
                if (from == to - 1 || rand() % 4 == 0)
                    OK(cuGraphAddDependencies(graph, &nodes[from], &nodes[to], 1));
        OK(cuGraphClone(&clone, graph));
        OK(cuGraphDestroy(graph));
        CUgraphExec executable = instantiate(clone);
        OK(cuGraphDestroy(clone));
        OK(cuGraphLaunch(executable, NULL));
        OK(cuGraphExecDestroy(executable));
        assert_int_equal(read_number(number), 123456789);
    }
}

static void child_graphs_run_in_place_and_can_be_changed(void **state)
{
    CUdeviceptr number = new_number();
    CUgraph graph = new_graph(), child = new_graph(), replacement = new_graph();
    CUgraphNode first = add_append(graph, NULL, number, 1), middle;
    add_append(child, add_append(child, NULL, number, 2), number, 3);
    add_append(replacement, add_append(replacement, NULL, number, 7), number, 8);
    OK(cuGraphAddChildGraphNode(&middle, graph, &first, 1, child));
    add_append(graph, middle, number, 4);
    CUgraphExec executable = instantiate(graph);
    OK(cuGraphLaunch(executable, NULL));
    OK(cuGraphExecChildGraphNodeSetParams(executable, middle, replacement));
    OK(cuGraphNodeSetEnabled(executable, first, 0));
    OK(cuGraphLaunch(executable, NULL));
    assert_int_equal(read_number(number), 1234784);

    char path[] = "/tmp/heddle-dot-XXXXXX", text[2000] = {0};
    int file = mkstemp(path);
    OK(cuGraphDebugDotPrint(graph, path, 0));
    assert_true(read(file, text, sizeof text - 1) > 0 && strstr(text, "digraph") && strstr(text, "append") &&
                strstr(text, " -> "));
    close(file);
    unlink(path);
}

static void a_captured_allocation_lasts_for_each_launch(void **state)
{
    CUstream stream = new_stream(0);
    CUdeviceptr number = new_number(), scratch;
    CUgraph graph;
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuMemAllocAsync(&scratch, 4, stream));
    OK(cuMemcpyDtoDAsync(scratch, number, 4, stream));
    OK(launch(append, stream, scratch, 6));
    OK(cuMemcpyDtoDAsync(number, scratch, 4, stream));
    OK(cuMemFreeAsync(scratch, stream));
    OK(cuStreamEndCapture(stream, &graph));
    CUgraphExec executable = instantiate(graph);
    OK(cuGraphLaunch(executable, stream));
    OK(cuGraphLaunch(executable, stream));
    OK(cuGraphDestroy(graph));
    OK(cuGraphExecDestroy(executable));
    assert_int_equal(read_number(number), 66);
    FAILS(INVALID_VALUE, cuMemsetD8(scratch, 0, 1));
}

static void open_gate(void *gate) { *(atomic_bool *)gate = true; }

static void a_user_object_outlives_the_launches_that_need_it(void **state)
{
    static atomic_bool gate, destroyed;
    CUgraph graph = new_graph();
    CUgraphNode node;
    CUuserObject object;
    OK(cuUserObjectCreate(&object, &destroyed, open_gate, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    OK(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    OK(cuGraphAddHostNode(&node, graph, NULL, 0, &(CUDA_HOST_NODE_PARAMS){hold, &gate}));
    CUgraphExec executable = instantiate(graph);
    OK(cuGraphDestroy(graph));
    OK(cuGraphLaunch(executable, NULL));
    OK(cuGraphExecDestroy(executable));
    assert_false(destroyed);
    gate = true;
    hold(&destroyed);
}

static void a_graph_whose_kernel_was_unloaded_is_refused(void **state)
{
    CUmodule brief;
    CUgraph graph = new_graph();
    CUgraphNode node;
    CUDA_KERNEL_NODE_PARAMS kernel = {NULL, 1, 1, 1, 1, 1, 1};
    OK(cuModuleLoadData(&brief, KERNELS));
    OK(cuModuleGetFunction(&kernel.func, brief, "nothing"));
    OK(cuGraphAddKernelNode(&node, graph, NULL, 0, &kernel));
    CUgraphExec executable = instantiate(graph);
    OK(cuModuleUnload(brief));
    FAILS(INVALID_VALUE, cuGraphLaunch(executable, NULL));
}

int main(void)
{
    setenv("HEDDLE_DEVICE", "cpu", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_waits_for_a_word),
        cmocka_unit_test(a_kernel_that_spins_lets_another_stream_release_it),
        cmocka_unit_test(a_kernel_that_spins_lets_the_host_release_it),
        cmocka_unit_test(a_host_function_may_not_call_cuda),
        cmocka_unit_test(the_twins_use_the_threads_own_stream),
        cmocka_unit_test(an_event_orders_a_whole_context),
        cmocka_unit_test(the_old_launch_calls_work),
        cmocka_unit_test(library_tasks_run_in_order_and_under_capture),
        cmocka_unit_test(random_graphs_run_in_the_order_of_their_edges),
        cmocka_unit_test(child_graphs_run_in_place_and_can_be_changed),
        cmocka_unit_test(a_captured_allocation_lasts_for_each_launch),
        cmocka_unit_test(a_user_object_outlives_the_launches_that_need_it),
        cmocka_unit_test(a_graph_whose_kernel_was_unloaded_is_refused),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
