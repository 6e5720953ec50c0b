# Files by which other projects' builds find the toolkit. They hold no absolute path, so the toolkit can be moved.
file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/version.txt CONTENT "CUDA Version 13.0.88\n")

# heddle_pkg_config(LIBRARY): LIBRARY.pc, and LIBRARY-13.0.pc as NVIDIA names it.
function(heddle_pkg_config library)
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
