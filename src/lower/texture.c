/* Textures and surfaces. routines/texture.c does the arithmetic. */
#include "abi/texture.h"
#include "lower/format.h"
#include "lower/function.h"
#include "lower/instructions.h"

enum { CHANNELS = 4 };

typedef struct {
    const char *sampler, *gatherer;
    unsigned dimensions;
    bool is_layered, is_cube;
} Geometry;

static const Geometry geometries[MOD_COUNT] = {
    [MOD_1d] = {"texture_sample_1d", NULL, 1, false, false},
    [MOD_2d] = {"texture_sample_2d", "texture_gather_2d", 2, false, false},
    [MOD_3d] = {"texture_sample_3d", NULL, 3, false, false},
    [MOD_a1d] = {"texture_sample_1d", NULL, 1, true, false},
    [MOD_a2d] = {"texture_sample_2d", "texture_gather_2d", 2, true, false},
    [MOD_cube] = {"texture_sample_cube", "texture_gather_cube", 3, false, true},
    [MOD_acube] = {"texture_sample_cube", "texture_gather_cube", 3, true, true},
};

/* An instruction's [image, coordinates]. What it does not give is zero. */
typedef struct {
    const Geometry *geometry;
    Value handle, layer, at[3];
} Place;

static Value read_coordinate(Lowering *l, const PtxOperand *operand, Type type)
{
    if (operand->kind == OPERAND_IMMEDIATE && type == l->f32 && !ptx_is_float(operand->type))
        return LLVMConstReal(type, (int32_t)operand->value);
    return read_as(l, operand, type);
}

static void read_vector(Lowering *l, const PtxOperand *items, unsigned count, Type type, Value values[3])
{
    for (unsigned i = 0; i < 3; i++)
        values[i] = i < count ? read_coordinate(l, &items[i], type) : LLVMConstNull(type);
}

/* Offsets or a gradient. */
static void read_steps(Lowering *l, const PtxOperand *vector, const Geometry *geometry, Type type, Value values[3])
{
    if (vector && item_count(vector) < geometry->dimensions)
        fail(l, ERROR_INVALID, "'%s' needs vectors of %u items", l->inst->mnemonic, geometry->dimensions);
    read_vector(l, vector ? item_of(vector, 0) : NULL, vector ? geometry->dimensions : 0, type, values);
}

/* CUDA has no multisampled textures and no samplers apart from textures: those are for OpenCL and graphics. */
static Place read_place(Lowering *l, const PtxOperand *image, Type type)
{
    Place place = {&geometries[ptx_mod(l->inst, GROUP_GEOMETRY)], .layer = const32(l, 0)};
    if (!place.geometry->sampler || image->count != 2)
        refuse(l);
    const PtxOperand *coordinates = image->items[1].items;
    place.handle = read_as(l, &image->items[0], l->i64);
    if (place.geometry->is_layered)
        place.layer = read_as(l, coordinates++, l->i32);
    read_vector(l, coordinates, place.geometry->dimensions, type, place.at);
    return place;
}

static Value slice_of(const Place *place) { return place->geometry->is_layered ? place->layer : place->at[2]; }

/* ---- Textures ---- */

static Value detail_of(Lowering *l, const PtxInst *inst, const Place *place)
{
    if (ptx_has(inst, MOD_level))
        return ROUTINE(l, "texture_detail", place->handle, read_coordinate(l, &inst->operands[2], l->f32),
                       const32(l, 1));
    if (!ptx_has(inst, MOD_grad))
        return ROUTINE(l, "texture_detail", place->handle, LLVMConstNull(l->f32), const32(l, 0));
    Value a[3], b[3];
    read_steps(l, &inst->operands[2], place->geometry, l->f32, a);
    read_steps(l, &inst->operands[3], place->geometry, l->f32, b);
    Value level = place->geometry->is_cube
                      ? ROUTINE(l, "texture_level_on_cube", place->handle, a[0], a[1], a[2], b[0], b[1], b[2],
                                place->at[0], place->at[1], place->at[2])
                      : ROUTINE(l, "texture_level_by_slopes", place->handle, a[0], a[1], a[2], b[0], b[1], b[2]);
    return ROUTINE(l, "texture_detail", place->handle, level, const32(l, 1));
}

/* The offsets follow the level or the gradients. A depth to compare with may follow them, which CUDA's textures
 * ignore. */
static void read_offsets(Lowering *l, const PtxInst *inst, const Geometry *geometry, Value offsets[3])
{
    unsigned index = ptx_has(inst, MOD_grad) ? 4 : ptx_has(inst, MOD_level) ? 3 : 2;
    bool given = index < inst->operand_count && !ptx_is_float(inst->operands[index].type);
    read_steps(l, given ? &inst->operands[index] : NULL, geometry, l->i32, offsets);
}

static void write_channels(Lowering *l, const PtxInst *inst, Value slot)
{
    Value channels[CHANNELS];
    for (unsigned i = 0; i < CHANNELS; i++) {
        Address channel = address_add(l, (Address){SPACE_HOST, slot}, (int64_t)(i * sizeof(uint32_t)));
        channels[i] = ir_load(l, channel, ptx_is_float(inst->type) ? l->f32 : l->i32, sizeof(uint32_t));
        if (element_type(inst->type) == TYPE_f16)
            channels[i] = float_result(l, channels[i], TYPE_f16, (FloatMode){0});
    }
    for (size_t i = 0; inst->type == TYPE_f16x2 && i < CHANNELS / 2; i++)
        channels[i] = ir_pack(l, &channels[2 * i], 2);
    write_parts(l, &inst->operands[0], channels);
    write_second_result(l, const1(l, true)); /* There are no sparse textures, so every texel is resident. */
}

/* tex and tld4. */
Value lower_texture(Lowering *l, const PtxInst *inst)
{
    bool by_index = inst->types[1] == TYPE_s32;
    Place place = read_place(l, &inst->operands[1], by_index ? l->i32 : l->f32);
    Value offsets[3], result = slot_new(l, LLVMArrayType2(l->i32, CHANNELS));
    read_offsets(l, inst, place.geometry, offsets);
    if (by_index) {
        Value level = ptx_has(inst, MOD_level) ? read_as(l, &inst->operands[2], l->i32) : const32(l, 0);
        ROUTINE(l, "texture_fetch", place.handle, level, ir_add(l, place.at[0], offsets[0]),
                ir_add(l, place.at[1], offsets[1]), ir_add(l, slice_of(&place), offsets[2]), result);
    } else {
        bool gathers = inst->op == OP_tld4;
        unsigned channel = ptx_has(inst, MOD_g) + 2 * ptx_has(inst, MOD_b) + 3 * ptx_has(inst, MOD_a);
        ROUTINE(l, gathers ? place.geometry->gatherer : place.geometry->sampler, place.handle, place.at[0], place.at[1],
                place.at[2], offsets[0], offsets[1], offsets[2], place.layer,
                gathers ? const32(l, channel) : detail_of(l, inst, &place), result);
    }
    write_channels(l, inst, result);
    return NULL;
}

static Value read_field(Lowering *l, Value handle, size_t offset)
{
    return ir_load(l, address_add(l, (Address){SPACE_READ_ONLY, handle}, (int64_t)offset), l->i32, 1);
}

/* txq and suq. */
Value lower_image_query(Lowering *l, const PtxInst *inst)
{
    Value handle = read_as(l, &inst->operands[1].items[0], l->i64);
    Value level = inst->operand_count > 2 ? source(l, 2) : const32(l, 0);
    PtxMod query = ptx_mod(inst, GROUP_QUERY);
    switch (query) {
    case MOD_width: return ROUTINE(l, "texture_size", handle, const32(l, 0), level);
    case MOD_height: return ROUTINE(l, "texture_size", handle, const32(l, 1), level);
    case MOD_depth:
    case MOD_array_size: return ROUTINE(l, "texture_size", handle, const32(l, 2), level);
    case MOD_channel_data_type: return ROUTINE(l, "texture_channel_type", handle);
    case MOD_channel_order: return ROUTINE(l, "texture_channel_order", handle);
    case MOD_normalized_coords: return read_field(l, handle, offsetof(Texture, normalized_coordinates));
    case MOD_num_mipmap_levels: return read_field(l, handle, offsetof(Texture, level_count));
    case MOD_filter_mode: return read_field(l, handle, offsetof(Texture, filter_texels));
    case MOD_addr_mode_0:
    case MOD_addr_mode_1:
    case MOD_addr_mode_2:
        return read_field(l, handle, offsetof(Texture, addressing) + sizeof(uint32_t) * (query - MOD_addr_mode_0));
    case MOD_memory_layout: return const32(l, 1); /* Linear. */
    default: refuse(l);
    }
}

/* Only a reference has such a type. A GPU says no of texture and surface objects. */
Value lower_istypep(Lowering *l, const PtxInst *inst)
{
    Value handle = read_as(l, &inst->operands[1], l->i64), found = const1(l, false);
    for_each (symbol, &l->ptx->symbols)
        if ((*symbol)->kind == SYMBOL_VARIABLE && (*symbol)->type == inst->type)
            found = ir_or(l, found, ir_is(l, ir_sub(l, handle, symbol_value(l, *symbol)), 0));
    return found;
}

/* ---- Surfaces ---- */

static void access_surface(Lowering *l, const PtxInst *inst, const PtxOperand *data, Value handle, Value integer)
{
    Type type = int_type(l, ptx_bits(inst->type));
    for (unsigned i = 0; i < item_count(data); i++) {
        const PtxOperand *item = item_of(data, i);
        Address address = address_add(l, (Address){SPACE_GLOBAL, integer}, i * type_bits(type) / 8);
        if (inst->op == OP_suld)
            write_operand(l, item, ir_load(l, address, type, 1));
        else if (inst->op == OP_sured)
            atomic_modify(l, inst, address, read_as(l, item, type));
        else if (ptx_has(inst, MOD_p))
            ROUTINE(l, "surface_store_channel", handle, integer, const32(l, i), read_as(l, item, l->i32));
        else
            ir_store(l, address, read_as(l, item, type), 1);
    }
}

/* suld, sust and sured. With .b, x counts bytes; with .p, texels. */
Value lower_surface(Lowering *l, const PtxInst *inst)
{
    bool loads = inst->op == OP_suld, formatted = ptx_has(inst, MOD_p);
    const PtxOperand *data = &inst->operands[!loads];
    Place place = read_place(l, &inst->operands[loads], l->i32);
    Value x = place.at[0], size = const32(l, item_count(data) * ptx_bits(inst->type) / 8);
    if (formatted) {
        size = ROUTINE(l, "surface_texel_size", place.handle);
        x = ir_mul(l, x, size);
    } else {
        ir_fault_if(l, ir_is_set(l, ir_and(l, x, ir_sub(l, size, const32(l, 1)))), FAULT_MISALIGNED);
    }

    if (place.geometry->is_layered) /* A layer's number is unsigned. */
        place.layer = ir_min(l, place.layer, const32(l, INT32_MAX), false);
    Value address = ROUTINE(l, "surface_address", place.handle, x, place.at[1], slice_of(&place), size,
                            const32(l, ptx_has(inst, MOD_clamp)));
    if (!ptx_has(inst, MOD_zero) && !ptx_has(inst, MOD_clamp))
        ir_fault_if(l, ir_is(l, address, 0), FAULT_ADDRESS);
    for (unsigned i = 0; loads && i < item_count(data); i++)
        write_operand(l, item_of(data, i), const32(l, 0));
    BasicBlock end = ir_if(l, ir_is_set(l, address));
    access_surface(l, inst, data, place.handle, address);
    block_enter(l, end);
    return NULL;
}
