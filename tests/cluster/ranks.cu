// NCCL among four ranks. Usage: ranks START FOLDER SCENARIO. The processes of the job share the ranks out evenly, with
// a thread and a device for each. START says how MPI is initialised: none, plain or funneled. Ids travel through
// FOLDER.
#include "expect.h"

#include <chrono>
#include <csignal>
#include <fstream>
#include <functional>
#include <map>
#include <mpi.h>
#include <nccl.h>
#include <sstream>
#include <string>
#include <thread>
#include <unistd.h>

constexpr int RANKS = 4;
static std::string folder;

struct Rank {
    int me;
    ncclComm_t comm;
    cudaStream_t stream;

    int next() const { return (me + 1) % RANKS; }
    int previous() const { return (me + RANKS - 1) % RANKS; }
    void finish() const { OK(cudaStreamSynchronize(stream)); }
};

__global__ void twice(float *x) { x[threadIdx.x] *= 2; }

static auto all(double value)
{
    return [=](size_t) { return value; };
}

static ncclUniqueId share_id(const std::string &name, bool makes)
{
    ncclUniqueId id;
    std::string path = folder + "/" + name;
    if (makes) {
        OK(ncclGetUniqueId(&id));
        std::ofstream(path + ".new").write(id.internal, sizeof id);
        OK(rename((path + ".new").c_str(), path.c_str()));
    }
    while (!std::ifstream(path).read(id.internal, sizeof id))
        usleep(2000);
    return id;
}

// ---- What must work ----

template <class T> static void reductions(const Rank &r, ncclDataType_t type, size_t count)
{
    auto input = [](int rank, size_t i) { return float(1 + (i + rank * (i % 3)) % 2 + (rank == int(i % 7))); };
    std::function<float(float, float)> folds[] = {std::plus<>(), std::multiplies<>(), fmaxf, fminf, std::plus<>()};
    Buffer<T> in(count, [&](size_t i) { return input(r.me, i); }), out(count);
    for (int op = ncclSum; op < ncclNumOps; op++) {
        OK(ncclAllReduce(in, out, count, type, ncclRedOp_t(op), r.comm, r.stream));
        EXPECT(holds(out, [&](size_t i) {
            float result = input(0, i);
            for (int rank = 1; rank < RANKS; rank++)
                result = folds[op](result, input(rank, i));
            return op == ncclAvg ? result / RANKS : result;
        }));
    }
}

static void reduce_in_rounds(const Rank &r)
{
    const size_t piece = 300007, count = piece * RANKS;
    auto input = [&](size_t i) { return i + r.me; };
    auto sum = [](size_t i) { return RANKS * i + 6; };
    Buffer<int> a(count, input), b(count, input), c(count, input);
    OK(ncclAllReduce(a, a, count, ncclInt, ncclSum, r.comm, r.stream));
    OK(ncclReduce(b, r.me == 2 ? b.data : nullptr, count, ncclInt, ncclSum, 2, r.comm, r.stream));
    OK(ncclReduceScatter(c, c + r.me * piece, piece, ncclInt, ncclSum, r.comm, r.stream));
    EXPECT(holds(a, sum));
    EXPECT(r.me == 2 ? holds(b, sum) : holds(b, input));
    EXPECT(holds(c, [&](size_t i) { return int(i / piece) == r.me ? sum(i) : input(i); }));
}

static void scaled_sum(const Rank &r)
{
    Buffer<float> x(10, all(3)), scalar(1, all(r.me));
    ncclRedOp_t op;
    OK(ncclRedOpCreatePreMulSum(&op, scalar, ncclFloat, ncclScalarDevice, r.comm));
    twice<<<1, 1, 0, r.stream>>>(scalar);
    OK(ncclAllReduce(x, x, 10, ncclFloat, op, r.comm, r.stream));
    OK(ncclRedOpDestroy(op, r.comm));
    EXPECT(holds(x, all(3 * 2 * 6)));
    EXPECT(ncclAllReduce(x, x, 10, ncclFloat, op, r.comm, r.stream) == ncclInvalidArgument);
}

static void moves(const Rank &r)
{
    const size_t n = 5003;
    auto of = [](size_t rank, size_t i) { return rank * 100000 + i; };
    Buffer<int> in(n * RANKS, [&](size_t i) { return of(r.me, i); }), one(n), many(n * RANKS);
    OK(ncclBroadcast(in, one, n, ncclInt, 3, r.comm, r.stream));
    EXPECT(holds(one, [&](size_t i) { return of(3, i); }));
    OK(ncclScatter(in, one, n, ncclInt, 1, r.comm, r.stream));
    EXPECT(holds(one, [&](size_t i) { return of(1, r.me * n + i); }));
    OK(ncclGather(in, many, n, ncclInt, 2, r.comm, r.stream));
    EXPECT(holds(many, [&](size_t i) { return r.me == 2 ? of(i / n, i % n) : 0; }));
    OK(ncclAlltoAll(in, many, n, ncclInt, r.comm, r.stream));
    EXPECT(holds(many, [&](size_t i) { return of(i / n, r.me * n + i % n); }));
    OK(ncclAllGather(in + r.me * n, in, n, ncclInt, r.comm, r.stream));
    EXPECT(holds(in, [&](size_t i) { return of(i / n, i); }));
    EXPECT(ncclAllGather(in, nullptr, n, ncclInt, r.comm, r.stream) == ncclInvalidArgument);
}

// A ring of sends, a collective, and a second communicator and stream, all in one group.
static void groups(const Rank &r)
{
    ncclComm_t reversed;
    cudaStream_t other;
    OK(ncclCommSplit(r.comm, 0, -r.me, &reversed, nullptr));
    OK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    Buffer<float> own(70000, all(r.me)), ring(70000), sum(9), ranks(RANKS);
    OK(ncclGroupStart());
    OK(ncclSend(own, own.count, ncclFloat, r.next(), r.comm, r.stream));
    if (r.me % 2)
        OK(ncclAllGather(own, ranks, 1, ncclFloat, reversed, other));
    OK(ncclAllReduce(own, sum, sum.count, ncclFloat, ncclSum, r.comm, other));
    OK(ncclRecv(ring, ring.count, ncclFloat, r.previous(), r.comm, r.stream));
    if (r.me % 2 == 0)
        OK(ncclAllGather(own, ranks, 1, ncclFloat, reversed, other));
    OK(ncclGroupEnd());
    OK(cudaStreamSynchronize(other));
    EXPECT(holds(ring, all(r.previous())) && holds(sum, all(6)));
    EXPECT(holds(ranks, [](size_t i) { return RANKS - 1 - i; }));
    OK(ncclCommDestroy(reversed));
}

// The second nested group passes on what the first receives.
static void nested_groups(const Rank &r)
{
    Buffer<int> x(3, all(r.me));
    OK(ncclGroupStart());
    for (int hop = 0; hop < 2; hop++) {
        OK(ncclGroupStart());
        OK(ncclSend(x + hop, 1, ncclInt, r.next(), r.comm, r.stream));
        OK(ncclRecv(x + hop + 1, 1, ncclInt, r.previous(), r.comm, r.stream));
        OK(ncclGroupEnd());
    }
    OK(ncclGroupEnd());
    EXPECT(holds(x, [&](size_t i) { return (r.me + RANKS - i) % RANKS; }));
}

static void graphs(const Rank &r)
{
    Buffer<float> x(32, all(1));
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    OK(cudaStreamBeginCapture(r.stream, cudaStreamCaptureModeThreadLocal));
    for (int i = 0; i < 2; i++)
        OK(ncclAllReduce(x, x, 32, ncclFloat, ncclSum, r.comm, r.stream));
    twice<<<1, 32, 0, r.stream>>>(x);
    OK(cudaStreamEndCapture(r.stream, &graph));
    OK(cudaGraphInstantiate(&executable, graph));
    for (int i = 0; i < 2; i++) {
        OK(cudaGraphLaunch(executable, r.stream));
        OK(ncclAllReduce(x, x, 32, ncclFloat, ncclSum, r.comm, r.stream));
    }
    EXPECT(holds(x, all(128 * 128)));
}

static void expect_members(const Rank &r, ncclComm_t comm, std::vector<int> members)
{
    Buffer<int> own(1, all(r.me)), found(members.size());
    OK(ncclAllGather(own, found, 1, ncclInt, comm, r.stream));
    EXPECT(download(found.data, found.count) == members);
    OK(ncclCommDestroy(comm));
}

// A group whose communicator is gone by its end is refused.
static void destroy_within_groups(const Rank &r)
{
    Buffer<float> own(1);
    for (bool splits : {false, true}) {
        ncclComm_t alone, part;
        OK(ncclCommSplit(r.comm, r.me, 0, &alone, nullptr));
        OK(ncclGroupStart());
        OK(splits ? ncclCommSplit(alone, 0, 0, &part, nullptr)
                  : ncclAllReduce(own, own, 1, ncclFloat, ncclSum, alone, r.stream));
        OK(ncclCommDestroy(alone));
        EXPECT(ncclGroupEnd() == ncclInvalidArgument);
    }
}

static void subsets(const Rank &r)
{
    destroy_within_groups(r);
    ncclComm_t comm;
    ncclUniqueId id = share_id("subset", r.me == 0); // Its maker is no member.
    if (r.me % 2) {
        ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
        config.blocking = 0;
        ncclResult_t state = ncclCommInitRankConfig(&comm, 2, id, r.me == 1, &config);
        for (; state == ncclInProgress; usleep(1000))
            OK(ncclCommGetAsyncError(comm, &state));
        OK(state);
        expect_members(r, comm, {3, 1});
    }
    OK(ncclCommSplit(r.comm, r.me == 1 ? NCCL_SPLIT_NOCOLOR : 7, r.me == 0, &comm, nullptr));
    r.me == 1 ? EXPECT(!comm) : expect_members(r, comm, {2, 3, 0});
    for (int i = 0; i < 5; i++) { // With two ranks in each process, both halves form at once.
        OK(ncclCommSplit(r.comm, r.me / 2, 0, &comm, nullptr));
        expect_members(r, comm, {r.me & 2, r.me | 1});
    }
    ncclComm_t pair[2];
    ncclUniqueId ids[] = {share_id("first", r.me == 3), share_id("second", r.me == 0)};
    OK(ncclGroupStart());
    for (int i : {r.me % 2, 1 - r.me % 2})
        OK(ncclCommInitRank(&pair[i], RANKS, ids[i], (r.me + i) % RANKS));
    OK(ncclGroupEnd());
    expect_members(r, pair[0], {0, 1, 2, 3});
    expect_members(r, pair[1], {3, 0, 1, 2});
    int excluded = 0;
    if (r.me != excluded) {
        OK(ncclCommShrink(r.comm, &excluded, 1, &comm, nullptr, NCCL_SHRINK_DEFAULT));
        expect_members(r, comm, {1, 2, 3});
    }
}

static void everything(const Rank &r)
{
    reductions<int8_t>(r, ncclInt8, 9001);
    reductions<uint32_t>(r, ncclUint32, 1);
    reductions<int64_t>(r, ncclInt64, 2049);
    reductions<float>(r, ncclFloat, 5000);
    reductions<double>(r, ncclDouble, 77);
    reductions<__half>(r, ncclHalf, 9001);
    reductions<__nv_bfloat16>(r, ncclBfloat16, 3000);
    reductions<__nv_fp8_e4m3>(r, ncclFloat8e4m3, 300);
    for (auto part : {reduce_in_rounds, scaled_sum, moves, groups, nested_groups, graphs, subsets})
        part(r);
}

// The program calls MPI on device memory, with wildcards, while its stream is in NCCL.
static void beside_mpi(const Rank &r)
{
    int process;
    MPI_Comm_rank(MPI_COMM_WORLD, &process);
    Buffer<float> x(50000, all(1)), out(50000, all(process)), in(50000);
    for (int i = 0; i < 50; i++)
        OK(ncclAllReduce(x, x, x.count, ncclFloat, ncclAvg, r.comm, r.stream));
    for (int i = 0; i < 50; i++)
        MPI_Sendrecv(out, out.count, MPI_FLOAT, process ^ 1, i, in, in.count, MPI_FLOAT, MPI_ANY_SOURCE, MPI_ANY_TAG,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    EXPECT(holds(x, all(1)) && holds(in, all(process ^ 1)));
}

// ---- What must fail. Rank 2 is at fault, and each of the others prints what it is told. ----

static void expect_failure(const Rank &r)
{
    ncclResult_t result;
    EXPECT(cudaStreamSynchronize(r.stream) == cudaErrorLaunchFailure);
    OK(ncclCommGetAsyncError(r.comm, &result));
    EXPECT(result != ncclSuccess);
    printf("told: %s\n", ncclGetLastError(r.comm));
    fflush(stdout);
    r.finish();
}

template <class Fault> static auto failing(Fault fault)
{
    return [=](Rank &r) {
        Buffer<float> x(400);
        if (r.me == 2)
            return fault(r, x);
        OK(ncclAllReduce(x, x, 100, ncclFloat, ncclSum, r.comm, r.stream));
        expect_failure(r);
    };
}

static void other_count(Rank &r, float *x)
{
    OK(ncclAllReduce(x, x, 99, ncclFloat, ncclSum, r.comm, r.stream));
    expect_failure(r);
}

static void other_call(Rank &r, float *x)
{
    OK(ncclAllGather(x, x, 100, ncclFloat, r.comm, r.stream));
    expect_failure(r);
}

static void receives(Rank &r, float *x)
{
    OK(ncclRecv(x, 100, ncclFloat, 0, r.comm, r.stream));
    expect_failure(r);
}

static void aborts(Rank &r, float *x)
{
    OK(ncclRecv(x, 100, ncclFloat, 0, r.comm, r.stream));
    OK(ncclCommAbort(r.comm));
    r.comm = nullptr;
    r.finish();
}

static void faults(Rank &r, float *)
{
    twice<<<1, 1, 0, r.stream>>>(nullptr);
    EXPECT(cudaStreamSynchronize(r.stream) == cudaErrorIllegalAddress);
    sleep(2);
}

static void short_send(Rank &r)
{
    Buffer<float> x(100);
    if (r.me == 2)
        OK(ncclSend(x, 60, ncclFloat, 1, r.comm, r.stream));
    if (r.me == 1) {
        OK(ncclRecv(x, 100, ncclFloat, 2, r.comm, r.stream));
        expect_failure(r);
    }
}

static const std::map<std::string, std::function<void(Rank &)>> scenarios = {
    {"everything", everything},
    {"beside_mpi", beside_mpi},
    {"other_count", failing(other_count)},
    {"other_call", failing(other_call)},
    {"receives", failing(receives)},
    {"aborts", failing(aborts)},
    {"leaves", failing([](Rank &, float *) {})},
    {"finalises", failing([](Rank &r, float *) { r.comm = nullptr; })},
    {"dawdles", failing([](Rank &, float *) { sleep(3); })},
    {"dies", failing([](Rank &, float *) { raise(SIGKILL); })},
    {"faults", failing(faults)},
    {"short_send", short_send},
};

static void run_rank(int me, int device, const char *scenario)
{
    Rank r = {me};
    OK(cudaSetDevice(device));
    OK(cudaStreamCreate(&r.stream));
    OK(ncclCommInitRank(&r.comm, RANKS, share_id("all", me == 1), me));
    scenarios.at(scenario)(r);
    OK(ncclCommDestroy(r.comm));
}

static int setting(const char *name, int otherwise) { return getenv(name) ? atoi(getenv(name)) : otherwise; }

int main(int argc, char **argv)
{
    EXPECT(argc == 4);
    std::string start = argv[1];
    int level, processes = setting("OMPI_COMM_WORLD_SIZE", 1), process = setting("OMPI_COMM_WORLD_RANK", 0);
    folder = argv[2];
    bool uses_mpi = start != "none";
    if (uses_mpi)
        start == "plain" ? MPI_Init(&argc, &argv) : MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);

    // The ranks run against the order of the processes.
    std::vector<std::thread> threads;
    for (int device = 1; device < RANKS / processes; device++)
        threads.emplace_back(run_rank, RANKS - 1 - process - device * processes, device, argv[3]);
    run_rank(RANKS - 1 - process, 0, argv[3]);
    for (auto &thread : threads)
        thread.join();

    std::ostringstream maps;
    maps << std::ifstream("/proc/self/maps").rdbuf();
    EXPECT((maps.str().find("heddle-mpi") != std::string::npos) == (processes > 1));
    if (uses_mpi)
        MPI_Finalize();
}
