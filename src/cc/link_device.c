/* The device link. bind/protocol.h says how objects hold relocatable device code. */
#include "base/map.h"
#include "cc/bind/protocol.h"
#include "cc/link.h"
#include "cc/unit.h"
#include "ptx/fatbin.h"
#include "ptx/link.h"

#include <unistd.h>

typedef struct {
    const char *file, *image;
    size_t size;
    const char *id; /* NULL for an image that no object holds. */
    bool is_in_archive;
} Part;

typedef ARRAY(Part) PartList;

typedef struct {
    PartList parts;
    Map settled; /* The IDs of those, and of parts that an earlier device link took. */
} Parts;

static void add_part(Job *job, Parts *found, Part part)
{
    if (part.id && map_get_bytes(&found->settled, part.id, PART_ID_LENGTH))
        return;
    if (part.id)
        map_put_bytes(job->arena, &found->settled, part.id, PART_ID_LENGTH, found);
    if (part.size)
        array_push(job->arena, &found->parts, part);
}

static bool search_file(Job *job, const char *path, PartList *all)
{
    size_t size;
    const char *bytes = job_read(job, path, &size);
    if (!bytes)
        return false;
    const char *end = bytes + size;
    PartHeader header = {.magic = PART_MAGIC};
    for (const char *at = bytes; (at = memmem(at, (size_t)(end - at), header.magic, sizeof header.magic));) {
        if ((size_t)(end - at) < sizeof header)
            return job_fail(job, "%s is cut short", path);
        memcpy(&header, at, sizeof header);
        at += sizeof header;
        if (header.version != PART_VERSION)
            return job_fail(job, "%s holds device code from a newer Heddle", path);
        const char *id = arena_copy(job->arena, header.id, sizeof header.id);
        if (header.size > (size_t)(end - at) || strspn(id, "0123456789abcdef") != sizeof header.id)
            return job_fail(job, "the device code in %s is damaged", path);
        array_push(job->arena, all, (Part){path, at, header.size, id, starts_with(bytes, "!<arch>\n")});
        at += header.size;
    }
    return true;
}

const char *link_find_archive(Job *job, const char *name)
{
    Args folders = {0};
    args_add(job->arena, &folders, job_toolkit_path(job, "lib64"));
    args_extend(job->arena, &folders, &job->options->library_folders);
    for_each (folder, &folders) {
        const char *archive = *name == ':' ? arena_format(job->arena, "%s/%s", *folder, name + 1)
                                           : arena_format(job->arena, "%s/lib%s.a", *folder, name);
        if (access(archive, R_OK) == 0)
            return archive;
        if (access(arena_format(job->arena, "%s/lib%s.so", *folder, name), R_OK) == 0)
            break;
    }
    return NULL;
}

static bool search_inputs(Job *job, const InputList *inputs, PartList *all)
{
    for_each (input, inputs) {
        Part image = {.file = input->path};
        if (input->kind == INPUT_IMAGE) {
            if (!(image.image = job_read(job, input->path, &image.size)))
                return false;
            array_push(job->arena, all, image);
        } else if (input->kind == INPUT_BINARY && !strstr(path_base(input->path), ".so") &&
                   !search_file(job, input->path, all)) {
            return false;
        }
    }
    for_each (library, &job->options->libraries) {
        const char *archive = link_find_archive(job, *library);
        if (archive && !search_file(job, archive, all))
            return false;
    }
    return true;
}

/* Finds the parts that are yet to be linked. */
static bool find_parts(Job *job, const InputList *inputs, Parts *found)
{
    PartList all = {0};
    if (!search_inputs(job, inputs, &all))
        return false;
    for_each (part, &all)
        if (!part->size)
            add_part(job, found, *part);
    for_each (part, &all)
        add_part(job, found, *part);
    return true;
}

/* Host code may use any kernel or variable of an archive, and we cannot see which members the host's linker will take.
 * So all are linked, and if that fails, those without kernels only on demand. */
static bool link_for(Job *job, const Parts *found, Arch arch, const char **linked)
{
    PtxLinkInput *inputs = NEW_ARRAY(job->arena, PtxLinkInput, found->parts.count);
    Error error;
    for (uint32_t i = 0; i < found->parts.count; i++) {
        const Part *part = &found->parts.items[i];
        Text text = {0};
        bool ok = image_read_ptx(part->image, part->size, arch.number, &text, &error);
        inputs[i] = (PtxLinkInput){.name = part->file, .size = text.size};
        inputs[i].text = text_keep(job->arena, &text);
        if (!ok)
            return job_fail(job, "%s: %s", part->file, error.message);
    }
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; round && i < found->parts.count; i++)
            inputs[i].is_library = found->parts.items[i].is_in_archive && !strstr(inputs[i].text, ".entry");
        Text text = {0};
        bool ok = ptx_link(inputs, found->parts.count, LINK_COMPLETE, &text, &error);
        *linked = text_keep(job->arena, &text);
        if (ok)
            return true;
    }
    return job_fail(job, "cannot link the device code: %s", error.message);
}

static bool have_same_target(const char *a, const char *b)
{
    a = strstr(a, ".target"), b = strstr(b, ".target");
    return a && b && !strncmp(a, b, strcspn(a, "\n") + 1);
}

static bool link_parts(Job *job, const Parts *found, Args *texts)
{
    for_each (arch, &job->options->archs) {
        const char *linked = NULL;
        if (!link_for(job, found, *arch, &linked))
            return false;
        if (!texts->count || !have_same_target(linked, texts->items[texts->count - 1]))
            args_add(job->arena, texts, linked);
    }
    return true;
}

bool link_device_code(Job *job, const InputList *inputs, Args *texts)
{
    Parts found = {0};
    if (!find_parts(job, inputs, &found) || job->options->dry_run)
        return job->options->dry_run;
    return found.parts.count ? link_parts(job, &found, texts)
                             : job_fail(job, "the inputs hold no relocatable device code; compile them with -dc");
}

static void append_literal(Text *source, const void *bytes, size_t size)
{
    text_format(source, "\"");
    for (const unsigned char *at = bytes, *end = at + size; at < end; at++)
        if (*at >= ' ' && *at <= '~' && !strchr("\"\\?", *at))
            text_append(source, at, 1);
        else
            text_format(source, "\\%03o", *at);
    text_format(source, "\"");
}

/* Each object's constructor calls the one function here under its own name, and the first registers the module. */
static const char registration[] =
    "extern void **__cudaRegisterFatBinary(const void *);\n"
    "extern void __cudaRegisterFatBinaryEnd(void **), __cudaUnregisterFatBinary(void **);\n"
    "extern int atexit(void (*)(void));\n"
    "static const struct { unsigned magic, version; const void *fatbin, *needs; } wrapper\n"
    "    __attribute__((section(\".nvFatBinSegment\"))) = {%u, 1, fatbin, %s};\n"
    "static void **volatile module;\n" /* Or else LLVM runs `end` as it compiles. */
    "static void unregister(void) { __cudaUnregisterFatBinary(module); }\n"
    "__attribute__((used)) static void register_part(void (*register_symbols)(void **)) {\n"
    "    if (!module) { module = __cudaRegisterFatBinary(&wrapper); atexit(unregister); }\n"
    "    register_symbols(module);\n"
    "}\n"
    "__attribute__((constructor(%d))) static void end(void) { if (module) __cudaRegisterFatBinaryEnd(module); }\n";

static void append_registration(Text *source, const Parts *found, const char *fatbin, size_t size)
{
    static const char runtime_prefix[] = "__cudaCDP2";
    const char *needs =
        memmem(fatbin, size, runtime_prefix, strlen(runtime_prefix)) ? "\"" FATBIN_DEVICE_RUNTIME "\"" : "0";
    text_format(source, "static const char fatbin[] __attribute__((section(\".nv_fatbin\"), aligned(8))) = ");
    append_literal(source, fatbin, size);
    text_format(source, ";\n");
    text_format(source, registration, FATBIN_WRAPPER_MAGIC, needs, PRIORITY_END_REGISTRATION);
    for_each (part, &found->parts) {
        if (!part->id)
            continue;
        PartHeader header = {.magic = PART_MAGIC, .version = PART_VERSION};
        memcpy(header.id, part->id, sizeof header.id);
        text_format(source,
                    "void " PART_REGISTER_PREFIX "%s(void (*)(void **))\n"
                    "    __attribute__((weak, visibility(\"hidden\"), alias(\"register_part\")));\n"
                    "__attribute__((used)) static const char linked_%s[] = ",
                    part->id, part->id);
        append_literal(source, &header, sizeof header);
        text_format(source, ";\n");
    }
}

bool link_device_object(Job *job, const InputList *inputs, const char *output, bool if_needed, bool *made)
{
    Parts found = {0};
    if (!find_parts(job, inputs, &found))
        return false;
    *made = found.parts.count || !if_needed;
    if (!*made)
        return true;

    Text source = {0};
    if (found.parts.count) {
        const char *path = job_path(job, "device-link", ".fatbin"), *fatbin;
        Args texts = {0};
        size_t size;
        if (!link_parts(job, &found, &texts) || !write_fatbin(job, &texts, path) ||
            !(fatbin = job_read(job, path, &size)))
            return false;
        append_registration(&source, &found, fatbin, size);
    }
    const char *path = job_path(job, "device-link", ".c"), *text = text_keep(job->arena, &source);
    Args command = {0};
    if (!job_write(job, path, text, strlen(text)) || !job_start_clang(job, &command))
        return false;
    args_add(job->arena, &command, "-c", "-O1", "-fPIC", "-w", "-x", "c", path, "-o", output);
    return job_run(job, &command);
}
