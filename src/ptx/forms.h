/* From the text of a mnemonic to its row in isa.def. */
#pragma once
#include "ptx/ptx.h"

typedef struct {
    uint8_t target;
    const char *modifiers, *operands;
} PtxForm;

/* The forms of one opcode, which end in one whose `modifiers` is NULL. */
const PtxForm *ptx_forms(PtxOp op);

/* Each takes a word without its dot, and gives TYPE_NONE, MOD_NONE or PTX_GENERIC for one that it does not know. */
PtxType ptx_type_named(const char *word, size_t length);
PtxMod ptx_mod_named(const char *word, size_t length);
PtxSpace ptx_space_named(const char *word, size_t length);

typedef struct {
    const char *name;
    PtxType type;
    uint8_t target, count;
} PtxSpecialInfo;

extern const PtxSpecialInfo ptx_specials[SREG_COUNT];

/* What a form asks of one operand: the notation of isa.def, decoded for one mnemonic. */
typedef enum { RULE_VALUE, RULE_ADDRESS, RULE_IMAGE, RULE_LABEL, RULE_LABELS, RULE_CALL, RULE_REST } RuleKind;

enum { LENGTH_SCALAR = 0, LENGTH_ANY = 255, MAX_RULES = 8 };

typedef struct {
    RuleKind kind;
    PtxType type;   /* TYPE_NONE takes the register's. */
    uint8_t length; /* Of a vector. */
    uint8_t target;
    bool is_result, has_second, is_immediate, is_optional, any_space;
    bool may_negate, may_be_wider, may_select, may_pack;
} OperandRule;

typedef struct {
    PtxInst inst; /* All that the mnemonic decides. */
    OperandRule rules[MAX_RULES];
    unsigned rule_count, required_count;
} Mnemonic;

/* `text` must outlive the result. */
bool mnemonic_decode(const char *text, Mnemonic *mnemonic, Error *error);
