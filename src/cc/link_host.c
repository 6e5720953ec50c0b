#include "cc/foreign.h"
#include "cc/link.h"

#include <errno.h>
#include <unistd.h>

const char *link_folder_flag(Job *job) { return arena_format(job->arena, "-L%s", job_toolkit_path(job, "lib64")); }

static void add_libraries(Job *job, Args *command)
{
    const Options *options = job->options;
    foreign_report_libraries(job);
    for_each (library, &options->libraries)
        args_add(job->arena, command, arena_format(job->arena, "-l%s", *library));
    if (options->runtime != CUDART_NONE)
        args_add(job->arena, command, "-lcudadevrt", options->runtime == CUDART_STATIC ? "-lcudart_static" : "-lcudart",
                 "-lrt", "-lpthread", "-ldl");
}

bool link_host(Job *job, const InputList *inputs, const char *output)
{
    const Options *options = job->options;
    Args command = {0};
    if (!job_start_host_compiler(job, &command))
        return false;
    bool needs_cxx_library = !strstr(path_base(command.items[0]), "++") && !options->relocatable_link;
    args_extend(job->arena, &command, &options->host_flags);
    args_add(job->arena, &command, options->shared ? "-shared" : NULL, options->relocatable_link ? "-r" : NULL);

    /* Ours come first: a makefile may also name the folder of NVIDIA's toolkit, whose libraries need a GPU. */
    args_add(job->arena, &command, link_folder_flag(job));
    for_each (folder, &options->library_folders)
        args_add(job->arena, &command, arena_format(job->arena, "-L%s", *folder));
    if (!options->relocatable_link)
        args_add(job->arena, &command, "-Xlinker", "-rpath", "-Xlinker", job_toolkit_path(job, "lib64"));

    /* As with nvcc, the order of archives does not matter. */
    args_add(job->arena, &command, "-Wl,--start-group");
    for_each (input, inputs)
        args_add(job->arena, &command, input->kind == INPUT_LINKER_FLAG ? "-Xlinker" : NULL,
                 input->kind == INPUT_IMAGE ? NULL : input->path);
    if (!options->relocatable_link)
        add_libraries(job, &command);
    args_add(job->arena, &command, "-Wl,--end-group", needs_cxx_library ? "-lstdc++" : NULL,
             needs_cxx_library ? "-lm" : NULL, "-o", output);
    return job_run(job, &command);
}

bool link_archive(Job *job, const InputList *inputs, const char *output)
{
    const Options *options = job->options;
    if (!options->dry_run && unlink(output) != 0 && errno != ENOENT)
        return job_fail(job, "cannot replace %s: %s", output, strerror(errno));
    Args command = {0};
    args_add(job->arena, &command, options->archiver ? options->archiver : "ar", "qcs");
    args_extend(job->arena, &command, &options->archiver_flags);
    args_add(job->arena, &command, output);
    for_each (input, inputs)
        args_add(job->arena, &command, input->kind == INPUT_BINARY ? input->path : NULL);
    return job_run(job, &command);
}
