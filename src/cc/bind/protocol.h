/* What the compiler driver, heddle-bind and the objects that they make agree on.
 *
 * heddle-bind edits a module between clang's front end and its optimiser. It is a program of its own so that the heddle
 * command and NVRTC need no LLVM in their process.
 *
 *     heddle-bind device BITCODE [expose] [restrict] [tidy]
 *     heddle-bind host BITCODE FATBIN LIBRARY_FOLDER [ID]
 *
 * The bitcode is changed in place. "expose" lets the driver API find static variables. "tidy" does the little that code
 * needs which will not be optimised. An ID makes the device code relocatable. */
#pragma once
#include <stdint.h>

#define BIND_PATH "libexec/heddle-bind" /* In the toolkit folder. */

/* The section that __managed__ puts a variable in. */
#define MANAGED_SECTION "heddle.managed"

/* The section of a function that is to be a trap on the device. */
#define TRAP_SECTION "heddle.trap"

/* Users store objects, so all that follows must keep its meaning.
 *
 * An object with relocatable device code holds a PartHeader and then a fat binary, in a section that stays out of
 * programs. Its constructor calls
 *
 *     void __heddle_register_ID(void (*register_symbols)(void **module));
 *
 * which the device link defines. The object that a device link makes holds a PartHeader of size 0 for each part that it
 * has linked. A reader finds headers by searching for their magic, and so needs to parse neither ELF nor archives. */
#define PART_SECTION ".heddle.device_code"
#define PART_MAGIC "\x7fHeddle device code\x1a\n\xfe"
#define PART_REGISTER_PREFIX "__heddle_register_"

enum { PART_VERSION = 1, PART_ID_LENGTH = 32 };

typedef struct {
    char magic[24];
    uint64_t version;
    char id[PART_ID_LENGTH]; /* Hexadecimal digits. */
    uint64_t size;
} PartHeader;

/* Constructors run in this order, all before those of the user's objects. */
enum { PRIORITY_REGISTER = 101, PRIORITY_END_REGISTRATION, PRIORITY_MANAGED_ADDRESSES };
