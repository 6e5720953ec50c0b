/* bin2c: a file as a C array, which is how builds embed a fat binary. */
#include "base/file.h"
#include "cc/args.h"
#include "cli/commands.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_LINE = 16 };

static const struct {
    const char *name, *c_type, *fixed_type;
    unsigned size;
} types[] = {
    {"char", "unsigned char", "uint8_t", 1},
    {"short", "unsigned short", "uint16_t", 2},
    {"int", "unsigned int", "uint32_t", 4},
    {"longlong", "unsigned long long", "uint64_t", 8},
};

typedef struct {
    const char *name, *padding;
    size_t type;
    int is_const, is_static, has_length, uses_stdint;
} Request;

static bool refuse(const char *problem, const char *word)
{
    diag_say("error: %s '%s'; see `bin2c --help`", problem, word);
    return false;
}

static bool choose_type(Request *request, const char *name)
{
    for (request->type = 0; request->type < COUNT_OF(types); request->type++)
        if (equal(types[request->type].name, name))
            return true;
    return refuse("unknown type", name);
}

/* `words` begins with one that is no argument, as getopt expects. */
static bool parse(Request *request, int count, char **words)
{
    const struct option options[] = {
        {"name", required_argument, NULL, 'n'},
        {"padd", required_argument, NULL, 'p'},
        {"type", required_argument, NULL, 't'},
        {"const", no_argument, &request->is_const, 1},
        {"static", no_argument, &request->is_static, 1},
        {"st", no_argument, &request->is_static, 1},
        {"length", no_argument, &request->has_length, 1},
        {"stdint", no_argument, &request->uses_stdint, 1},
        {0},
    };
    for (int option; (option = getopt_long_only(count, words, ":", options, NULL)) != -1;) {
        if (option == 'n')
            request->name = optarg;
        else if (option == 'p')
            request->padding = optarg;
        else if (option == 't' && !choose_type(request, optarg))
            return false;
        else if (option == '?' || option == ':')
            return refuse("unknown or incomplete flag", words[optind - 1]);
    }
    return optind == count - 1 || refuse("expected one input file, not", optind < count ? words[count - 1] : "");
}

static bool add_padding(Text *bytes, const char *list)
{
    for (const char *at = list; *at;) {
        char *end;
        unsigned long byte = strtoul(at, &end, 0);
        if (end == at || byte > UINT8_MAX || (*end && *end != ','))
            return refuse("not a list of bytes:", list);
        text_append(bytes, &(char){(char)byte}, 1);
        at = end + (*end == ',');
    }
    return true;
}

static void print_array(const Request *request, const Text *bytes)
{
    unsigned size = types[request->type].size;
    printf("%s#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n%s%s%s %s[] = {",
           request->uses_stdint || request->has_length ? "#include <stdint.h>\n\n" : "",
           request->is_static ? "static " : "", request->is_const ? "const " : "",
           request->uses_stdint ? types[request->type].fixed_type : types[request->type].c_type, request->name);
    for (size_t at = 0; at < bytes->size; at += size) {
        uint64_t word = 0;
        memcpy(&word, bytes->bytes + at, MIN(size, bytes->size - at));
        printf("%s0x%0*" PRIx64 ",", at % BYTES_PER_LINE ? "" : "\n", 2 * (int)size, word);
    }
    puts("\n};\n");
    if (request->has_length)
        printf("uint32_t %sLength = %zu;\n\n", request->name, (size_t)divide_up(bytes->size, size));
    puts("#ifdef __cplusplus\n}\n#endif");
}

int command_bin2c(int argc, char **argv)
{
    Request request = {.name = "imageBytes", .padding = ""};
    if (!parse(&request, argc + 1, argv - 1))
        return EXIT_USAGE;
    Text bytes = {0};
    Error error;
    bool read = file_read(argv[argc - 1], &bytes, &error), good = read && add_padding(&bytes, request.padding);
    if (!read)
        diag_say("error: %s", error.message);
    if (good)
        print_array(&request, &bytes);
    text_free(&bytes);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
