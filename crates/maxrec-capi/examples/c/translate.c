// Translates tests/cases/scenes/pbr_shadows.frag.dksh, and binds it as a renderer would.
//
//     cc translate.c $(pkg-config --cflags --libs maxrec)

#include <maxrec.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define TRY(call) try_at(__LINE__, call)

static void fail(int line, const char *what) {
    fprintf(stderr, "line %d: %s\n", line, what);
    exit(EXIT_FAILURE);
}

static void try_at(int line, MaxrecError *error) {
    if (error) fail(line, error->message);
}

// Where deko3d keeps a fragment program's texture handles, in slot 0.
enum { HANDLES = 0x690, TEXTURES = 5 };

typedef struct Gpu {
    const uint8_t *code;
    size_t code_bytes;
    uint32_t handles[TEXTURES];
    MaxrecTextureKind pool[TEXTURES];
} Gpu;

static size_t read_code(void *context, uint32_t address, uint8_t *buffer, size_t length) {
    const Gpu *gpu = context;
    if (address >= gpu->code_bytes) return 0;
    if (length > gpu->code_bytes - address) length = gpu->code_bytes - address;
    memcpy(buffer, gpu->code + address, length);
    return length;
}

static uint32_t read_constant(void *context, MaxrecConstantWord word) {
    const Gpu *gpu = context;
    uint32_t index = (word.offset - HANDLES) / 4;
    return word.slot == 0 && index < TEXTURES ? gpu->handles[index] : MAXREC_NONE;
}

static uint32_t pool_index(Gpu *gpu, const MaxrecHandle *handle) {
    uint32_t value;
    TRY(maxrec_handle_evaluate(handle, 0, read_constant, gpu, &value));
    return value & 0xfffff;
}

static bool describe_texture(void *context, const MaxrecHandle *handle, MaxrecTextureInfo *answer) {
    Gpu *gpu = context;
    uint32_t index = pool_index(gpu, handle);
    if (index >= TEXTURES) return false;
    answer->kind = gpu->pool[index];
    return true;
}

static void bind(Gpu *gpu, const MaxrecRequest *request, const MaxrecReflection *reflection) {
    MaxrecSummary summary = {.size = sizeof summary};
    TRY(maxrec_reflection_summary(reflection, &summary));
    EXPECT(summary.stage == MAXREC_STAGE_FRAGMENT && summary.discards && summary.page_table.set == MAXREC_NONE);
    EXPECT(summary.constant_buffer_count >= 3 && summary.texture_count == TEXTURES && summary.parameter_count == 1);

    for (uint32_t index = 0; index < summary.constant_buffer_count; index++) {
        MaxrecConstantBuffer buffer = {.size = sizeof buffer};
        TRY(maxrec_reflection_constant_buffer(reflection, index, &buffer));
        printf("binding %u.%u: %u bytes of c[%u]\n", buffer.binding.set, buffer.binding.binding, buffer.bytes, buffer.slot);
        EXPECT(buffer.binding.set == 0 && buffer.binding.binding == index);
    }
    for (uint32_t index = 0; index < summary.texture_count; index++) {
        MaxrecTexture texture = {.size = sizeof texture};
        TRY(maxrec_reflection_texture(reflection, index, &texture));
        uint32_t entry = pool_index(gpu, &texture.handle);
        printf("binding %u.%u: texture %u of the pool\n", texture.binding.set, texture.binding.binding, entry);
        EXPECT(texture.binding.set == 1 && entry < TEXTURES && texture.kind == gpu->pool[entry]);
        EXPECT(texture.compare == (texture.kind == MAXREC_TEXTURE_D2_ARRAY));
    }

    MaxrecSupplied supplied = {.size = sizeof supplied};
    uint32_t bits;
    TRY(maxrec_reflection_parameter(reflection, 0, &supplied));
    TRY(maxrec_request_get_parameter(request, supplied.parameter, &bits));
    printf("push constant at %u: 0x%08x\n", supplied.place, bits);
    EXPECT(supplied.supply == MAXREC_SUPPLY_PUSHED && bits == 0x3f000000);
}

int main(int count, char **arguments) {
    static uint32_t file[4096];
    FILE *stream = count == 2 ? fopen(arguments[1], "rb") : NULL;
    EXPECT(stream);
    size_t bytes = fread(file, 1, sizeof file, stream);
    fclose(stream);

    // A DKSH file's header says where its code and its first program's record are.
    uint32_t code = file[2], record = file[4];
    EXPECT(code < bytes && record < code && record / 4 + 1 < bytes / 4);
    Gpu gpu = {
        .code = (const uint8_t *)file + code,
        .code_bytes = bytes - code,
        .handles = {4, 3, 2, 1, 0},
        .pool = {MAXREC_TEXTURE_CUBE, MAXREC_TEXTURE_D2_ARRAY, MAXREC_TEXTURE_D2, MAXREC_TEXTURE_D2, MAXREC_TEXTURE_D2},
    };
    MaxrecGuest guest = {.size = sizeof guest, .context = &gpu, .read_code = read_code, .texture = describe_texture};

    MaxrecProfile profile = {.size = sizeof profile};
    TRY(maxrec_profile_preset("desktop", &profile));
    profile.spirv = MAXREC_SPIRV_V1_5;
    profile.features = maxrec_features_with(profile.features, MAXREC_FEATURE_FLOAT64, false);

    MaxrecRequest *request;
    TRY(maxrec_request_new(MAXREC_STAGE_FRAGMENT, &request));
    MaxrecProgram program = {.size = sizeof program};
    TRY(maxrec_request_get_program(request, &program));
    program.address = file[record / 4 + 1];
    TRY(maxrec_request_set_program(request, &program));

    MaxrecBindings bindings = {.size = sizeof bindings};
    TRY(maxrec_request_get_bindings(request, &bindings));
    bindings.textures = (MaxrecBinding){.set = 1, .binding = 0};
    TRY(maxrec_request_set_bindings(request, &bindings));

    MaxrecPipelineState state = {.size = sizeof state};
    TRY(maxrec_request_get_state(request, &state));
    state.alpha_test = MAXREC_COMPARISON_GREATER;
    TRY(maxrec_request_set_state(request, &state));
    TRY(maxrec_request_set_float_parameter(request, MAXREC_PARAMETER_ALPHA_REFERENCE, MAXREC_SUPPLY_PUSHED, 0.5f));

    MaxrecTranslator *translator;
    MaxrecTranslation *translation;
    TRY(maxrec_translator_new(&translator));
    TRY(maxrec_translate(translator, request, &guest, &profile, &translation));
    EXPECT(translation->word_count > 5 && translation->words[0] == 0x07230203 && translation->words[1] == 0x10500);
    bind(&gpu, request, translation->reflection);

    // At each later draw, the record says whether the module still suits.
    bool holds;
    TRY(maxrec_record_holds(translation->record, request, &guest, &profile, &holds));
    EXPECT(holds);
    state.alpha_test = MAXREC_COMPARISON_LESS;
    TRY(maxrec_request_set_state(request, &state));
    TRY(maxrec_record_holds_for_same_code(translation->record, request, &guest, &profile, &holds));
    EXPECT(!holds);
    maxrec_translation_free(translation);

    // A guest's bad program is an error that names the place.
    gpu.code_bytes = 0x100;
    MaxrecError *error = maxrec_translate(translator, request, &guest, &profile, &translation);
    EXPECT(error && error->kind == MAXREC_ERROR_PROGRAM && error->address != MAXREC_NONE && !translation);
    printf("cut short: %s\n", error->message);

    maxrec_error_free(error);
    maxrec_translator_free(translator);
    maxrec_request_free(request);
    return EXIT_SUCCESS;
}
