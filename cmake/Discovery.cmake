# Files by which other projects' builds find the toolkit. They hold no absolute path, so the toolkit can be moved.
file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/version.txt CONTENT "CUDA Version 13.0.88\n")

# NVIDIA's lib64/stubs holds libraries that are only for linking. Ours links to the real ones.
file(MAKE_DIRECTORY ${HEDDLE_TOOLKIT}/lib64/stubs)
function(heddle_stubs)
    foreach(file ${ARGN})
        file(CREATE_LINK ../${file} ${HEDDLE_TOOLKIT}/lib64/stubs/${file} SYMBOLIC)
    endforeach()
endfunction()
heddle_stubs(libcudart_static.a libcudadevrt.a)

# heddle_announce(LIBRARY): its stub, LIBRARY.pc, and LIBRARY-13.0.pc as NVIDIA names it.
function(heddle_announce library)
    heddle_stubs(lib${library}.so)
    foreach(name ${library} ${library}-13.0)
        file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/lib64/pkgconfig/${name}.pc @ONLY CONTENT [[
cudaroot=${pcfiledir}/../..
libdir=${cudaroot}/lib64
includedir=${cudaroot}/include

Name: @library@
Description: Heddle's lib@library@
Version: 13.0
Libs: -L${libdir} -Wl,-rpath,${libdir} -l@library@
Cflags: -I${includedir}
]])
    endforeach()
endfunction()
