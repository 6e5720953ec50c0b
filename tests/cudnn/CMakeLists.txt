foreach(test test_cudnn_convolution test_cudnn_layers)
    heddle_unit_test(${test} cudnn cudart m)
    # Three workers cut the work unevenly, whatever the machine.
    set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT HEDDLE_DEVICE=cpu HEDDLE_THREADS=3)
    target_link_options(${test} PRIVATE LINKER:--disable-new-dtags)
endforeach()
