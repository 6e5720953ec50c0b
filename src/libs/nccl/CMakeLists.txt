set(UNVERSIONED ON)
heddle_cpu_library(nccl 2 5 collective.c communicator.c errors.c exchange.c group.c join.c operation.c team.c)
target_link_libraries(nccl PRIVATE heddle_cluster)
