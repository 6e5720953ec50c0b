kernel void scale(int n, global float *x)
{
    index_t i = get_global_id(0);
    if (i < n)
        x[i] *= 2.0f;
}
