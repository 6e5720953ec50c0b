/* Reads the notation of isa.def. A module has few distinct mnemonics and each is decoded once, so the table's strings
 * are interpreted as they stand, and nothing is prepared at start-up. */
#include "ptx/forms.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 24, WIDE_VECTOR_TARGET = 100 /* For accesses of more than 128 bits. */ };

typedef struct {
    const char *start;
    size_t length;
} Word;

typedef struct {
    Word items[MAX_WORDS];
    unsigned count;
} Words;

static bool is(Word word, const char *text)
{
    return word.length == strlen(text) && !memcmp(word.start, text, word.length);
}

static bool split(const char *text, const char *separator, Words *words)
{
    for (words->count = 0; *text; text += *text != '\0') {
        Word word = {text, strcspn(text, separator)};
        if (words->count == MAX_WORDS)
            return false;
        if (word.length || *separator == '.')
            words->items[words->count++] = word;
        text += word.length;
    }
    return true;
}

/* The opcode with the longest name that starts the mnemonic, or OP_COUNT. */
static PtxOp find_opcode(const char *text)
{
    PtxOp best = OP_COUNT;
    size_t best_length = 0;
    for (unsigned op = 0; op < OP_COUNT; op++) {
        const char *name = ptx_op_name(op);
        size_t length = name[0] == text[0] ? strlen(name) : 0;
        if (length > best_length && !strncmp(text, name, length) && (!text[length] || text[length] == '.')) {
            best = op;
            best_length = length;
        }
    }
    return best;
}

/* ---- Modifiers ---- */

/* A flag such as .sync may be given twice. */
static void drop_repeats(Words *words)
{
    unsigned kept = 0;
    bool seen[MOD_COUNT] = {0};
    for (unsigned i = 0; i < words->count; i++) {
        PtxMod mod = ptx_mod_named(words->items[i].start, words->items[i].length);
        if (!mod || !seen[mod] || ptx_mod_group(mod) != GROUP_OTHER)
            words->items[kept++] = words->items[i];
        seen[mod] = true;
    }
    words->count = kept;
}

static bool is_optional(Word slot) { return slot.start[slot.length - 1] == '?' || is(slot, "*"); }

/* Whether the slot offers the word. If so, raises `target` to the word's. */
static bool slot_takes(Word slot, Word word, unsigned *target)
{
    for (const char *at = slot.start, *end = at + slot.length; at < end; at += strcspn(at, "| ") + 1) {
        if (*at != *word.start || strcspn(at, "|?@ ") != word.length || memcmp(at, word.start, word.length))
            continue;
        if (at[word.length] == '@')
            *target = MAX(*target, (unsigned)strtoul(at + word.length + 1, NULL, 10));
        return true;
    }
    return false;
}

typedef struct {
    bool takes_all_words;
    Word missing; /* The first slot that stayed empty and may not. */
    unsigned target;
} Match;

static Match match_form(const PtxForm *form, const Words *words)
{
    Words slots;
    split(form->modifiers, " ", &slots);
    bool filled[MAX_WORDS] = {0}, takes_rest = slots.count && is(slots.items[slots.count - 1], "*");
    unsigned after_types = 0, after_layouts = 0;
    Match match = {.target = form->target};
    for (const Word *word = words->items; word < words->items + words->count; word++) {
        unsigned unordered = 0;
        unsigned *from = ptx_type_named(word->start, word->length) ? &after_types
                         : is(*word, "row") || is(*word, "col")    ? &after_layouts
                                                                   : &unordered;
        unsigned i = *from;
        while (i < slots.count && (filled[i] || !slot_takes(slots.items[i], *word, &match.target)))
            i++;
        if (i == slots.count && !takes_rest)
            return match;
        if (i < slots.count) {
            filled[i] = true;
            *from = i + 1;
        }
    }
    match.takes_all_words = true;
    for (unsigned i = slots.count; i-- > 0;)
        if (!filled[i] && !is_optional(slots.items[i]))
            match.missing = slots.items[i];
    return match;
}

static bool any_form_takes(PtxOp op, Word word)
{
    Words alone = {{word}, 1};
    for (const PtxForm *form = ptx_forms(op); form->modifiers; form++)
        if (match_form(form, &alone).takes_all_words)
            return true;
    return false;
}

static bool explain_mismatch(const char *text, PtxOp op, const Words *words, Word missing, Error *error)
{
    for (const Word *word = words->items; word < words->items + words->count; word++)
        if (!any_form_takes(op, *word))
            return error_set(error, ERROR_INVALID, "'%s' does not take '.%.*s'", ptx_op_name(op), (int)word->length,
                             word->start);
    if (!missing.start)
        return error_set(error, ERROR_INVALID, "the modifiers and types of '%s' do not go together", text);
    Word example = {missing.start, strcspn(missing.start, "|@ ")};
    return error_set(error, ERROR_INVALID, "'%s' lacks a %s, such as '.%.*s'", text,
                     ptx_type_named(example.start, example.length) ? "type" : "modifier", (int)example.length,
                     example.start);
}

static bool read_shape(Word word, PtxInst *inst)
{
    uint16_t sizes[3] = {0};
    const char *at = word.start, *end = at + word.length;
    for (unsigned i = 0; i < 3 && at < end && *at == "mnk"[i]; i++)
        for (at++; at < end && *at >= '0' && *at <= '9'; at++)
            sizes[i] = 10 * sizes[i] + (*at - '0');
    if (at != end || !sizes[1])
        return false;
    inst->shape.m = sizes[0];
    inst->shape.n = sizes[1];
    inst->shape.k = sizes[2];
    return true;
}

static void record_words(const Words *words, PtxInst *inst)
{
    unsigned types = 0, mods = 0;
    for (const Word *word = words->items; word < words->items + words->count; word++) {
        PtxType type = ptx_type_named(word->start, word->length);
        PtxSpace space = ptx_space_named(word->start, word->length);
        PtxMod mod = ptx_mod_named(word->start, word->length);
        if (type && types < PTX_MAX_TYPES)
            inst->types[types++] = type;
        else if (mod && mods < PTX_MAX_MODS)
            inst->mods[mods++] = mod;
        else if (space && !inst->space)
            inst->space = space;
        else if (is(*word, "v2") || is(*word, "v4") || is(*word, "v8"))
            inst->vector = word->start[1] - '0';
        else
            read_shape(*word, inst);
    }
    if (inst->op != OP_mov && inst->vector * ptx_bits(inst->type) > 128)
        inst->target = MAX(inst->target, WIDE_VECTOR_TARGET);
}

/* ---- Operands ---- */

static PtxType twice_as_wide(PtxType type)
{
    if (ptx_is_signed(type))
        return type == TYPE_s16 ? TYPE_s32 : TYPE_s64;
    return type == TYPE_u16 ? TYPE_u32 : TYPE_u64;
}

static PtxType rule_type(const PtxInst *inst, const char **at)
{
    Word word = {*at, strspn(*at, "abcdefghijklmnopqrstuvwxyz0123456789")};
    *at += word.length;
    if (word.length == 1)
        return inst->types[*word.start - '0'];
    return is(word, "wide") ? twice_as_wide(inst->type) : ptx_type_named(word.start, word.length);
}

/* Makes the rule that of the registers in which each lane holds its share of so many elements. */
static void share_among_lanes(OperandRule *rule, unsigned elements)
{
    unsigned bits = elements / 32 * ptx_bits(rule->type);
    if (ptx_bits(rule->type) < 32 || rule->type == TYPE_tf32)
        rule->type = TYPE_b32;
    rule->length = bits / ptx_bits(rule->type);
}

static void read_length(const PtxInst *inst, char code, OperandRule *rule)
{
    unsigned sparsity = ptx_has(inst, MOD_sp) || ptx_has(inst, MOD_sp_ordered) ? 2 : 1;
    switch (code) {
    case 'v': rule->length = inst->vector > 1 ? inst->vector : LENGTH_SCALAR; break;
    case 'x': rule->length = ptx_has(inst, MOD_x4) ? 4 : ptx_has(inst, MOD_x2) ? 2 : 1; break;
    case 'n': rule->length = LENGTH_ANY; break;
    case 'a': share_among_lanes(rule, inst->shape.m * inst->shape.k / sparsity); break;
    case 'b': share_among_lanes(rule, inst->shape.k * inst->shape.n); break;
    case 'c': share_among_lanes(rule, inst->shape.m * inst->shape.n); break;
    default: rule->length = code - '0';
    }
}

static OperandRule read_rule(const PtxInst *inst, Word word)
{
    static const struct {
        const char *word;
        OperandRule rule;
    } fixed[] = {
        {"[]", {.kind = RULE_ADDRESS}},  {"[any]", {.kind = RULE_ADDRESS, .any_space = true}},
        {"label", {.kind = RULE_LABEL}}, {"labels", {.kind = RULE_LABELS}},
        {"call", {.kind = RULE_CALL}},   {"...", {.kind = RULE_REST, .is_optional = true}},
        {"policy", {.type = TYPE_b64}},
    };
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        if (is(word, fixed[i].word))
            return fixed[i].rule;

    OperandRule rule = {0};
    for (const char *at = word.start; at < word.start + word.length;) {
        char *after;
        switch (*at++) {
        case '=': rule.is_result = true; break;
        case '#': rule.is_immediate = true; break;
        case '!': rule.may_negate = true; break;
        case '~': rule.may_be_wider = true; break;
        case '.': rule.may_select = true; break;
        case '&': rule.may_pack = true; break;
        case '?': rule.is_optional = true; break;
        case '[':
        case ']': rule.kind = RULE_IMAGE; break;
        case '*': read_length(inst, *at++, &rule); break;
        case '|':
            rule.has_second = true;
            at++;
            break;
        case '@':
            rule.target = strtoul(at, &after, 10);
            at = after;
            break;
        default: at--; rule.type = rule_type(inst, &at);
        }
    }
    return rule;
}

static void read_rules(const PtxForm *form, Mnemonic *mnemonic)
{
    Words words;
    split(form->operands, " ", &words);
    for (const Word *word = words.items; word < words.items + words.count; word++) {
        if (is(*word, "policy") && !ptx_has(&mnemonic->inst, MOD_cache_hint))
            continue;
        OperandRule rule = read_rule(&mnemonic->inst, *word);
        assert(mnemonic->rule_count < MAX_RULES);
        mnemonic->rules[mnemonic->rule_count++] = rule;
        mnemonic->required_count += !rule.is_optional;
    }
}

bool mnemonic_decode(const char *text, Mnemonic *mnemonic, Error *error)
{
    PtxOp op = find_opcode(text);
    Words words;
    const char *rest = text + strlen(ptx_op_name(op));
    if (op == OP_COUNT || !split(rest + (*rest == '.'), ".", &words) || text[strlen(text) - 1] == '.')
        return error_set(error, ERROR_INVALID, "unknown instruction '%s'", text);

    drop_repeats(&words);
    Word missing = {0};
    for (const PtxForm *form = ptx_forms(op); form->modifiers; form++) {
        Match match = match_form(form, &words);
        if (match.takes_all_words && !match.missing.start) {
            *mnemonic = (Mnemonic){.inst = {.op = op, .vector = 1, .target = match.target, .mnemonic = text}};
            record_words(&words, &mnemonic->inst);
            read_rules(form, mnemonic);
            return true;
        }
        if (!missing.start)
            missing = match.missing;
    }
    return explain_mismatch(text, op, &words, missing, error);
}
