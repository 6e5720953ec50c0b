#include <cuComplex.h>
#include <cuda_fp4.h>

_Static_assert(_Alignof(__half2_raw) == 4 && sizeof(__nv_bfloat16_raw) == 2, "the layouts are CUDA's");

int main(void)
{
    cuDoubleComplex huge = make_cuDoubleComplex(3 * 0x1p900, 4 * 0x1p900);
    cuDoubleComplex turned = cuCdiv(huge, make_cuDoubleComplex(0, 0x1p900));
    return !(cuCabs(huge) == 5 * 0x1p900 && cuCreal(turned) == 4 && cuCimag(turned) == -3);
}
