# Building CUDA code with the toolkit that this build makes.

# The target `toolkit` is all that compiling and running a CUDA program takes.
add_custom_target(toolkit)
function(heddle_finish_toolkit)
    foreach(part heddle libdevice libraries heddle-kernelc cuda cudart cudart12 cudart_static cudadevrt nvrtc nvJitLink nvvm
                 nvToolsExt nvidia-smi)
        if(TARGET ${part})
            add_dependencies(toolkit ${part})
        endif()
    endforeach()
    if(NOT TARGET cudadevrt) # Every link line names it.
        file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/lib64/libcudadevrt.a CONTENT "!<arch>\n")
    endif()
endfunction()

# heddle_cuda_test(NAME SOURCE): a test that builds a program once, and runs it in the vector form and in
# the thread form. tests/conformance/run says what it must do to pass.
function(heddle_cuda_test name source)
    get_filename_component(source ${source} ABSOLUTE)
    add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/conformance/run --heddle ${HEDDLE_TOOLKIT}/bin/heddle
                                  --verbose ${source} ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
                         ENVIRONMENT HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endfunction()
