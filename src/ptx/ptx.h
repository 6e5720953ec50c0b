/* A PTX module, parsed and checked: every name is resolved, and every instruction is a form of isa.def with operands
 * that fit it. A module does not change once parsed, so threads may share it. */
#pragma once
#include "base/arena.h"
#include "base/diag.h"
#include "base/map.h"
#include "base/text.h"
#include "ptx/isa.h"

enum {
    PTX_NEWEST_VERSION = 90,              /* Versions are 10 * major + minor. */
    PTX_MAX_TEXT_SIZE = 512 << 20,        /* Also after decompression, and after linking. */
    PTX_MAX_NESTING = 256,                /* Of blocks, of initialisers and of expressions. */
    PTX_MAX_INITIALIZED_SIZE = 512 << 20, /* Of all of a module's initialisers together. */
    PTX_MAX_CONST_SIZE = 64 << 10,
    PTX_MAX_PARAM_SIZE = 32764,
};

typedef struct PtxSymbol PtxSymbol;
typedef struct PtxFunction PtxFunction;
typedef struct PtxOperand PtxOperand;
typedef ARRAY(PtxSymbol *) PtxSymbols;

/* ---- Instructions ---- */

typedef enum __attribute__((packed)) {
    OPERAND_SINK,      /* _ */
    OPERAND_REGISTER,  /* `reg`, an index into the function's registers. */
    OPERAND_IMMEDIATE, /* `value` has the bits of the operand's type, zero-extended: 1.0 for .f32 is 0x3f800000. */
    OPERAND_SPECIAL,   /* `special`, and its `component`: 1 for %tid.y, 2 for %envreg2. */
    OPERAND_SYMBOL,    /* The address of `symbol` in its own space, plus `value`. In a call, the symbol itself. */
    OPERAND_ADDRESS,   /* [`base` + `value`]. The base is a register, a symbol, or NULL. */
    OPERAND_LABEL,     /* `target`, an index into the function's instructions. */
    OPERAND_VECTOR,    /* {`items`}. A register declared as a vector has become one of these. */
    OPERAND_LIST,      /* `items`: the results, arguments or possible targets of a call, or the labels of brx.idx. */
    OPERAND_IMAGE,     /* [`items`]: a texture or surface, maybe a sampler, and then a vector of coordinates if any. */
} PtxOperandKind;

struct PtxOperand {
    PtxOperandKind kind;
    /* What the instruction reads or writes here; for a vector, each item's type. A register has the same width,
     * except that ld, st and cvt take wider ones. */
    PtxType type;
    bool negated; /* !p, or -a in vmad. */
    /* The selector of a video instruction: .b3210 is 4 parts of 8 bits, and `parts` is 0x3210. 0 parts if none. */
    uint8_t part_bits, part_count;
    uint16_t parts;
    union {
        uint32_t reg;
        uint32_t target;
        const PtxSymbol *symbol;
        PtxOperand *base;
        PtxOperand *items;
        struct {
            PtxSpecial special;
            uint8_t component;
        };
    };
    union {
        int64_t value;
        uint32_t count; /* Of `items`. */
    };
};

/* A place in the program's source, from .loc. Code inlined from a toolkit's header has the place of its call. */
typedef struct PtxLocation {
    const char *file;
    uint32_t file_number, line, column;
    const struct PtxLocation *inlined_at; /* Or NULL. */
} PtxLocation;

bool ptx_is_toolkit_header(const char *file);

enum { PTX_MAX_TYPES = 4, PTX_MAX_MODS = 8 };

/* Operands are in the order written, with optional ones left out. Two instructions are put in one shape:
 *     call      results (LIST), callee (SYMBOL or REGISTER), arguments (LIST), and for a register a fourth:
 *               a SYMBOL whose function is the prototype, or a LIST of the possible callees
 *     brx.idx   index, labels (LIST) */
typedef struct {
    PtxOp op;
    union {
        PtxType type;                 /* The first, or TYPE_NONE. */
        PtxType types[PTX_MAX_TYPES]; /* In the order written: cvt.f32.s32 has f32 and s32. */
    };
    PtxSpace space;            /* The first that is written, else PTX_GENERIC. */
    uint8_t vector;            /* 4 for .v4; 1 if there is none. */
    PtxMod mods[PTX_MAX_MODS]; /* In the order written, then MOD_NONE. */
    struct {
        uint16_t m, n, k;
    } shape;
    uint8_t target;   /* The oldest that has this form and these special registers: 80 for sm_80. */
    bool is_labelled; /* Some branch names it. */
    bool no_unroll;   /* It follows .pragma "nounroll". */
    uint8_t operand_count;
    uint32_t line; /* In the PTX text. */
    PtxOperand *operands;
    PtxOperand *guard;           /* The p of @p or @!p, or NULL. */
    PtxOperand *second_result;   /* The p of a destination written d|p, or NULL. */
    const PtxLocation *location; /* Or NULL. */
    const char *mnemonic;        /* As written, for messages: "ld.global.v4.f32". */
} PtxInst;

static inline bool ptx_has(const PtxInst *inst, PtxMod mod)
{
    for (unsigned i = 0; i < PTX_MAX_MODS; i++)
        if (inst->mods[i] == mod)
            return true;
    return false;
}

/* The instruction's first modifier of a group, or MOD_NONE; and its second. */
PtxMod ptx_mod(const PtxInst *inst, PtxGroup group);
PtxMod ptx_second_mod(const PtxInst *inst, PtxGroup group);

/* ---- Symbols ---- */

typedef enum {
    SYMBOL_VARIABLE, /* Parameters too, and texture, sampler and surface references, which have those types. */
    SYMBOL_KERNEL,
    SYMBOL_FUNCTION,
    SYMBOL_PROTOTYPE, /* From .callprototype. */
} PtxSymbolKind;

typedef enum { LINKAGE_INTERNAL, LINKAGE_VISIBLE, LINKAGE_WEAK, LINKAGE_COMMON, LINKAGE_EXTERN } PtxLinkage;

/* A place in an initialiser that holds an address: `size` bytes of (address + addend) >> shift. */
typedef struct {
    uint64_t offset;
    const PtxSymbol *symbol;
    int64_t addend;
    uint8_t size, shift;
    bool generic; /* Written generic(symbol). */
} PtxRelocation;

/* A part of the module's text. */
typedef struct {
    uint32_t start, end;
} PtxSpan;

struct PtxSymbol {
    const char *name;
    PtxSymbolKind kind;
    PtxLinkage linkage;
    /* Its place in the module's `symbols`, which is also its place in the table of addresses that a launch gets. (An
     * excerpt keeps the indices of its source.) Variables in .shared, .local, .param and .reg space that a function
     * declares are numbered within that function's `variables` instead. */
    uint32_t index;
    const PtxFunction *owner; /* The function that declares it, or NULL. */
    bool is_defined;          /* False for what is only declared, such as vprintf or dynamic shared memory. */
    bool is_used;             /* Some instruction or initialiser names it. */
    bool is_address_taken;    /* It is named other than as the callee of a call or the base of an [address]. */
    uint32_t line;
    /* In its definition, else in a declaration: a function's text from .func or .entry to the end of its signature, or
     * a variable's dimensions; and where the body or the initialiser ends. */
    PtxSpan header;
    uint32_t end;

    /* Kernels, functions and prototypes. Those of an .alias and of what it stands for are the same. */
    PtxFunction *function;

    /* Variables. */
    PtxSpace space;
    PtxType type;
    uint8_t vector;
    bool is_array, is_managed;
    bool is_call_table; /* A call names it as the list of its possible callees. */
    uint32_t align;
    uint64_t size;   /* 0 for an array of unknown size. */
    uint32_t offset; /* Of a kernel's parameter. */
    uint32_t reg;    /* Of a function's parameter in .reg space: the first of `vector` registers. */
    /* The first `initial_size` bytes; the rest are zero. */
    const uint8_t *initial;
    uint64_t initial_size;
    ARRAY(PtxRelocation) relocations;
};

typedef struct {
    PtxType type;
    const char *name; /* Without the number, if it was declared as in %r<9>. */
} PtxRegister;

struct PtxFunction {
    const PtxSymbol *symbol;
    PtxSymbols results, params;
    PtxSymbols variables; /* Results, parameters, and then what the body declares in .shared, .local and .param. */
    PtxSymbols uses;      /* The members of the module's `symbols` that the body names or declares, each once. */
    ARRAY(PtxRegister) registers; /* Only those that are used. */
    ARRAY(PtxInst) body;          /* Ends in a ret with no guard. Empty if the function is not defined. */
    bool calls_indirectly, is_noreturn;

    /* Kernels. What is not stated is 0; if any dimension is stated, the others are 1. */
    uint32_t param_size;
    uint32_t max_threads[3];      /* .maxntid */
    uint32_t required_threads[3]; /* .reqntid */
    uint32_t required_cluster[3]; /* .reqnctapercluster */
    uint32_t min_blocks;          /* .minnctapersm */
    uint32_t max_registers;       /* .maxnreg */
    uint32_t max_cluster_rank;    /* .maxclusterrank */
    bool is_explicit_cluster;
};

/* ---- Modules ---- */

typedef struct {
    Arena arena;
    const char *text; /* The module's own copy, which ends in a NUL. */
    size_t text_size;
    unsigned version;    /* 78 for 7.8. */
    unsigned target;     /* 90 for sm_90 and sm_90a. */
    char target_suffix;  /* 'a', 'f' or 0. */
    uint64_t const_size; /* Of all its .const variables. */
    bool is_debug, has_independent_samplers;
    /* In the order of their first declarations: all that is declared outside functions, and the .global and .const
     * variables declared inside them. */
    PtxSymbols symbols;
    Map names;
    PtxSymbols address_taken; /* The functions, not kernels, of which that is true. */
    Map files;                /* The name for each number, plus 1, of a .file directive. */
} PtxModule;

/* The text ends at `size` or at a NUL, and is copied. Returns NULL with a message such as "line 7: ..." and one of:
 *     ERROR_NOT_FOUND     the text does not start with .version, so it is no PTX at all
 *     ERROR_VERSION       it is newer than PTX_NEWEST_VERSION
 *     ERROR_INVALID       it breaks a rule of PTX, or one of the limits above
 *     ERROR_UNSUPPORTED   it has 32-bit addresses
 *     ERROR_MEMORY */
PtxModule *ptx_parse(const char *text, size_t size, Error *error);
void ptx_free(PtxModule *module);

/* What is declared outside functions under this name, or NULL. */
const PtxSymbol *ptx_find(const PtxModule *module, const char *name);

/* The first symbol that is used but not defined, or NULL if the module can be loaded. Dynamic shared memory and the
 * functions that a device supplies (vprintf, malloc, the device runtime and so on) need no definition. */
const PtxSymbol *ptx_find_unresolved(const PtxModule *module);

/* Lists the members of `symbols` that running a kernel may involve, itself included, in their order. An indirect call
 * may involve every function whose address is taken. Initialisers are not followed, nor are other kernels entered. */
bool ptx_reach(const PtxModule *module, const PtxSymbol *kernel, Arena *arena, PtxSymbols *reached);

/* The bytes of static memory that cuFuncGetAttribute reports. */
typedef struct {
    uint64_t shared_size, local_size, const_size;
} PtxFootprint;

bool ptx_footprint(const PtxModule *module, const PtxSymbol *kernel, PtxFootprint *footprint);

/* Appends a text that holds just what compiling one kernel needs, at a cost in proportion to that. It also
 * serves as the kernel's key in a cache. Fails only for lack of memory. */
bool ptx_excerpt(const PtxModule *module, const PtxSymbol *kernel, Text *excerpt);

/* As ptx_parse, but it takes an excerpt too. The variables of an excerpt have no initialisers. */
PtxModule *ptx_parse_excerpt(const char *text, size_t size, Error *error);
