set(two_cpu_devices HEDDLE_DEVICE=cpu HEDDLE_CPU_DEVICES=2)
heddle_unit_test(test_nvml nvidia-ml cuda)
set_property(TEST test_nvml APPEND PROPERTY ENVIRONMENT ${two_cpu_devices})

# smi_test(NAME OUTPUT ARGUMENTS...): nvidia-smi must print what the regular expression OUTPUT matches.
function(smi_test name output)
    add_test(NAME smi_${name} COMMAND nvidia-smi ${ARGN})
    set_tests_properties(smi_${name} PROPERTIES PASS_REGULAR_EXPRESSION ${output} ENVIRONMENT "${two_cpu_devices}")
endfunction()
smi_test(list "^GPU 0: Heddle CPU \\(UUID: GPU-[-0-9a-f]+\\)\nGPU 1: " -L)
smi_test(capability "^8.9\n8.9\n$" --query-gpu=compute_cap --format=csv,noheader)
smi_test(units "^index, memory.total \\[MiB\\]\n1, [0-9]+ MiB\n$" -i 1 --query-gpu=index,memory.total --format=csv)
smi_test(no_sensor "\\[N/A\\], Heddle CPU\n" --query-gpu=power.draw,gpu_name --format=csv,noheader,nounits)
smi_test(unknown_field "cannot query \"colour\"" --query-gpu=colour --format=csv)
