heddle_cuda_test(cluster.devices devices.cu)
heddle_cuda_test(cluster.ipc ipc.cu)
