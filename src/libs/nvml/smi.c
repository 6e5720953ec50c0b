/* nvidia-smi, as far as build scripts use it: a list of devices, and --query-gpu. It asks NVML. */
#include "base/diag.h"
#include "base/vendor.h"

#include <getopt.h>
#include <limits.h>
#include <nvml.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* NVIDIA's program has these statuses too. */
enum { EXIT_USAGE = 2, EXIT_NO_SUCH_DEVICE = 6, EXIT_NO_DRIVER = 9 };
enum { VALUE_SIZE = 96, MAX_COLUMNS = 128 };

/* Each writes a field of a device into `value`, or fails. */
typedef nvmlReturn_t Reader(nvmlDevice_t device, char *value, unsigned size);

#define READER(name, Type, call, ...)                                         \
    static nvmlReturn_t name(nvmlDevice_t device, char *value, unsigned size) \
    {                                                                         \
        Type answer;                                                          \
        nvmlReturn_t result = ((void)device, call);                           \
        if (result == NVML_SUCCESS)                                           \
            snprintf(value, size, __VA_ARGS__);                               \
        return result;                                                        \
    }
#define NUMBER(name, call) READER(name, unsigned, call, "%u", answer)
#define WATTS(name, call) READER(name, unsigned, call, "%.2f", answer / 1000.0)
#define MEMORY(part) \
    READER(memory_##part, nvmlMemory_t, nvmlDeviceGetMemoryInfo(device, &answer), "%llu", answer.part >> 20)

typedef int Pair[2];
typedef char Version[NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE];
static const char *const modes[] = {"Default", "Exclusive_Thread", "Prohibited", "Exclusive_Process"};

// clang-format off
NUMBER(device_count, nvmlDeviceGetCount(&answer))
NUMBER(device_index, nvmlDeviceGetIndex(device, &answer))
NUMBER(sm_clock, nvmlDeviceGetClockInfo(device, NVML_CLOCK_SM, &answer))
NUMBER(memory_clock, nvmlDeviceGetClockInfo(device, NVML_CLOCK_MEM, &answer))
NUMBER(max_sm_clock, nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_SM, &answer))
NUMBER(max_memory_clock, nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_MEM, &answer))
NUMBER(temperature, nvmlDeviceGetTemperature(device, NVML_TEMPERATURE_GPU, &answer))
NUMBER(fan_speed, nvmlDeviceGetFanSpeed(device, &answer))
WATTS(power_draw, nvmlDeviceGetPowerUsage(device, &answer))
WATTS(power_limit, nvmlDeviceGetPowerManagementLimit(device, &answer))
MEMORY(total)
MEMORY(used)
MEMORY(free)
READER(driver_version, Version, nvmlSystemGetDriverVersion(answer, sizeof answer), "%s", answer)
READER(capability, Pair, nvmlDeviceGetCudaComputeCapability(device, answer, answer + 1), "%d.%d", answer[0], answer[1])
READER(bus_id, nvmlPciInfo_t, nvmlDeviceGetPciInfo(device, &answer), "%s", answer.busId)
READER(compute_mode, nvmlComputeMode_t, nvmlDeviceGetComputeMode(device, &answer), "%s", modes[answer % COUNT_OF(modes)])
READER(power_state, nvmlPstates_t, nvmlDeviceGetPerformanceState(device, &answer), "P%u", answer)
READER(busy, nvmlUtilization_t, nvmlDeviceGetUtilizationRates(device, &answer), "%u", answer.gpu)
READER(memory_busy, nvmlUtilization_t, nvmlDeviceGetUtilizationRates(device, &answer), "%u", answer.memory)

static const struct Field {
    const char *name, *alias, *unit;
    Reader *read;
} fields[] = {
    {"index", NULL, NULL, device_index},
    {"count", NULL, NULL, device_count},
    {"name", "gpu_name", NULL, nvmlDeviceGetName},
    {"uuid", "gpu_uuid", NULL, nvmlDeviceGetUUID},
    {"serial", "gpu_serial", NULL, nvmlDeviceGetSerial},
    {"pci.bus_id", "gpu_bus_id", NULL, bus_id},
    {"driver_version", NULL, NULL, driver_version},
    {"compute_cap", NULL, NULL, capability},
    {"compute_mode", NULL, NULL, compute_mode},
    {"memory.total", NULL, "MiB", memory_total},
    {"memory.used", NULL, "MiB", memory_used},
    {"memory.free", NULL, "MiB", memory_free},
    {"clocks.current.sm", "clocks.sm", "MHz", sm_clock},
    {"clocks.current.graphics", "clocks.gr", "MHz", sm_clock},
    {"clocks.current.memory", "clocks.mem", "MHz", memory_clock},
    {"clocks.max.sm", NULL, "MHz", max_sm_clock},
    {"clocks.max.graphics", "clocks.max.gr", "MHz", max_sm_clock},
    {"clocks.max.memory", "clocks.max.mem", "MHz", max_memory_clock},
    {"utilization.gpu", NULL, "%", busy},
    {"utilization.memory", NULL, "%", memory_busy},
    {"temperature.gpu", NULL, NULL, temperature},
    {"fan.speed", NULL, "%", fan_speed},
    {"pstate", NULL, NULL, power_state},
    {"power.draw", NULL, "W", power_draw},
    {"power.limit", NULL, "W", power_limit},
};
// clang-format on

typedef struct {
    bool list, no_header, no_units;
    char *query, *format, *ids;
    const struct Field *columns[MAX_COLUMNS];
    size_t column_count;
} Request;

static const char usage[] =
    "usage: nvidia-smi [-L] [-i ID,...] [--query-gpu=FIELD,... --format=csv[,noheader][,nounits]]\n"
    "An ID is an index, a UUID or a PCI bus id. --help-query-gpu lists the fields.\n"
    "This program is part of Heddle, which is not an NVIDIA product.\n";

/* This program is on PATH before NVIDIA's, which does much more. Returns if there is none. */
static void defer_to_nvidia(char **argv)
{
    struct stat self, other;
    const char *folder = getenv("PATH");
    for (int length; folder && *folder && stat("/proc/self/exe", &self) == 0;
         folder += length + (folder[length] == ':')) {
        char path[PATH_MAX], mark[PATH_MAX];
        length = (int)strcspn(folder, ":");
        snprintf(path, sizeof path, "%.*s/nvidia-smi", length, folder);
        snprintf(mark, sizeof mark, "%.*s/heddle", length, folder);
        if (stat(path, &other) == 0 && (other.st_ino != self.st_ino || other.st_dev != self.st_dev) &&
            access(mark, F_OK) != 0)
            execv(path, argv);
    }
}

static bool choose_columns(Request *request)
{
    for (char *rest, *name = strtok_r(request->query, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        const struct Field *field = fields;
        while (field < fields + COUNT_OF(fields) && strcmp(name, field->name) != 0 &&
               strcmp(name, field->alias ?: "") != 0)
            field++;
        if (field == fields + COUNT_OF(fields) || request->column_count == MAX_COLUMNS) {
            diag_say("nvidia-smi: cannot query \"%s\"; --help-query-gpu lists the fields", name);
            return false;
        }
        request->columns[request->column_count++] = field;
    }
    return true;
}

static bool choose_format(Request *request)
{
    for (char *rest, *word = strtok_r(request->format, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
        if (strcmp(word, "noheader") == 0) {
            request->no_header = true;
        } else if (strcmp(word, "nounits") == 0) {
            request->no_units = true;
        } else if (strcmp(word, "csv") != 0) {
            diag_say("nvidia-smi: unknown format \"%s\"", word);
            return false;
        }
    }
    return true;
}

static const char *read_field(Reader *read, nvmlDevice_t device, char value[VALUE_SIZE])
{
    return read(device, value, VALUE_SIZE) == NVML_SUCCESS ? value : NULL;
}

static void print_header(const Request *request)
{
    for (size_t i = 0; i < request->column_count; i++) {
        const struct Field *field = request->columns[i];
        printf("%s%s", i ? ", " : "", field->name);
        if (field->unit)
            printf(" [%s]", field->unit);
    }
    putchar('\n');
}

#define SHOW(read) (read_field(read, device, (char[VALUE_SIZE]){0}) ?: "[N/A]")

static void print_device(const Request *request, nvmlDevice_t device)
{
    if (request->list) {
        printf("GPU %s: %s (UUID: %s)\n", SHOW(device_index), SHOW(nvmlDeviceGetName), SHOW(nvmlDeviceGetUUID));
        return;
    }
    if (!request->query) {
        printf("%s  %s  compute capability %s  %sMiB / %sMiB\n", SHOW(device_index), SHOW(nvmlDeviceGetName),
               SHOW(capability), SHOW(memory_used), SHOW(memory_total));
        return;
    }
    for (size_t i = 0; i < request->column_count; i++) {
        const struct Field *field = request->columns[i];
        char buffer[VALUE_SIZE];
        const char *value = read_field(field->read, device, buffer);
        printf("%s%s", i ? ", " : "", value ?: "[N/A]");
        if (value && field->unit && !request->no_units)
            printf(" %s", field->unit);
    }
    putchar('\n');
}

static nvmlReturn_t find_device(const char *id, nvmlDevice_t *device)
{
    if (strspn(id, "0123456789") == strlen(id))
        return nvmlDeviceGetHandleByIndex((unsigned)MIN(strtoul(id, NULL, 10), UINT_MAX), device);
    return strchr(id, ':') ? nvmlDeviceGetHandleByPciBusId(id, device) : nvmlDeviceGetHandleByUUID(id, device);
}

static int report(const Request *request)
{
    nvmlDevice_t device = NULL;
    int cuda = 0;
    if (!request->list && !request->query && nvmlSystemGetCudaDriverVersion(&cuda) == NVML_SUCCESS)
        printf("Heddle (not an NVIDIA product)   Driver Version: %s   CUDA Version: %d.%d\n", SHOW(driver_version),
               NVML_CUDA_DRIVER_VERSION_MAJOR(cuda), NVML_CUDA_DRIVER_VERSION_MINOR(cuda));
    if (!request->list && request->query && !request->no_header)
        print_header(request);

    if (!request->ids) {
        for (unsigned i = 0; nvmlDeviceGetHandleByIndex(i, &device) == NVML_SUCCESS; i++)
            print_device(request, device);
        return EXIT_SUCCESS;
    }
    for (char *rest, *id = strtok_r(request->ids, ",", &rest); id; id = strtok_r(NULL, ",", &rest)) {
        if (find_device(id, &device) != NVML_SUCCESS) {
            diag_say("nvidia-smi: there is no device %s", id);
            return EXIT_NO_SUCH_DEVICE;
        }
        print_device(request, device);
    }
    return EXIT_SUCCESS;
}

static int list_fields(void)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        printf("%s%s%s\n", fields[i].name, fields[i].alias ? " or " : "", fields[i].alias ?: "");
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (vendor_gpu_wanted())
        defer_to_nvidia(argv);

    static const struct option options[] = {
        {"list-gpus", no_argument, NULL, 'L'},       {"id", required_argument, NULL, 'i'},
        {"query-gpu", required_argument, NULL, 'Q'}, {"format", required_argument, NULL, 'F'},
        {"help-query-gpu", no_argument, NULL, 'H'},  {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},         {0},
    };
    Request request = {0};
    for (int option; (option = getopt_long(argc, argv, "Li:h", options, NULL)) != -1;) {
        switch (option) {
        case 'L': request.list = true; break;
        case 'i': request.ids = optarg; break;
        case 'Q': request.query = optarg; break;
        case 'F': request.format = optarg; break;
        case 'V': break; /* The summary starts with the versions. */
        case 'H': return list_fields();
        case 'h': fputs(usage, stdout); return EXIT_SUCCESS;
        default: fputs(usage, stderr); return EXIT_USAGE;
        }
    }
    if (optind < argc) {
        diag_say("nvidia-smi: \"%s\" is not supported", argv[optind]);
        return EXIT_USAGE;
    }
    if ((request.query && !choose_columns(&request)) || (request.format && !choose_format(&request)))
        return EXIT_USAGE;

    nvmlReturn_t result = nvmlInit();
    if (result != NVML_SUCCESS) {
        diag_say("nvidia-smi: cannot start NVML: %s", nvmlErrorString(result));
        return EXIT_NO_DRIVER;
    }
    return report(&request);
}
