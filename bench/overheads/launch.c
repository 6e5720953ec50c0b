/* Host of launch.cl, on the first CPU device. */
#include "launch.h"
#include "harness_cl.h"

static void launch_once(void *buffer) { launch("scale", 1, 1, 32, 1, "ib", 0, buffer); }

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL), "platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL), "device");
    double start = now(CLOCK_MONOTONIC);
    build_kernels(device);
    return report_launches(start);
}
