# The expected outputs were recorded on an NVIDIA H200.
heddle_cuda_test(matrix.fragments fragments.cu)
heddle_cuda_test(matrix.rare_forms rare_forms.cu)
