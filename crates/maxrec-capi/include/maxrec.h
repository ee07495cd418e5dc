// maxrec recompiles NVIDIA Maxwell shader binaries to SPIR-V. SPDX-License-Identifier: MIT OR Apache-2.0
//
// Errors: a function that can fail returns a MaxrecError, or NULL on success. A NULL argument is an error, but
//   freeing NULL does nothing. After an error, a `result` that is a pointer or a number is NULL or 0.
// Sizes: set a struct's `size` to its sizeof before any call, also if it is the `result`.
// Threads: there is no global state. Threads may share any object that they pass as const.
// Later releases add functions, constants and fields at the ends of structs, and change nothing else.

#ifndef MAXREC_H
#define MAXREC_H

// `cargo xtask header` writes this file.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An optional number that is absent.
#define MAXREC_NONE 4294967295

// The pipelines of one host. Threads may share it, each with its own translator.
typedef struct MaxrecCache MaxrecCache;

// The constant buffers of each bind group. The hardware latches them when a method is called, so a register file does
// not hold them. Drivers give each stage the group of its own number, from vertex 0 to fragment 4.
typedef struct MaxrecConstantBindings MaxrecConstantBindings;

// What a physical device can do, and what must be enabled for that.
typedef struct MaxrecHost MaxrecHost;

// The contents of the buffer that leads from the guest's 40-bit addresses to the host's device addresses.
//
// The first 2 ^ 14 words are indexed by an address's top 14 bits. Each is 0, or the index of the word at which a leaf
// starts. A leaf has a pair of words for each value of the next 14 bits: 0, or the device address of that 4 KiB page.
// Reads of a page that is not mapped give 0, and writes to it do nothing.
typedef struct MaxrecPageTable MaxrecPageTable;

// A guest's pipeline, as a plan of steps for the host.
typedef struct MaxrecPipeline MaxrecPipeline;

// The programs of one draw or dispatch, each with its request and its guest. Only one thread may use them at a time.
typedef struct MaxrecPrograms MaxrecPrograms;

// The code, the answers, the state and the parts of the profile that have shaped a translation.
//
// Two translations with equal records are the same, on whichever hosts they were made, so a record is a cache's key.
// It can be checked against the guest at each draw, and suffices to translate again with no guest.
typedef struct MaxrecRecord MaxrecRecord;

// What a renderer must know to bind and run a module. The entry point is always `main`.
typedef struct MaxrecReflection MaxrecReflection;

// What to translate, and how. To change a part, get it, change its fields and set it: zero is not every default.
typedef struct MaxrecRequest MaxrecRequest;

// What to bind for one draw or dispatch.
typedef struct MaxrecResources MaxrecResources;

// The reused memory of one thread's translations.
typedef struct MaxrecTranslator MaxrecTranslator;

// The kind of an error: a `MAXREC_ERROR_` constant.
typedef uint32_t MaxrecErrorKind;

// A failure. Only the library makes one. Free it with `maxrec_error_free`.
typedef struct MaxrecError {
  // Its kind.
  MaxrecErrorKind kind;
  // The instruction to blame, in bytes from the first word after the program header, or `MAXREC_NONE`.
  uint32_t address;
  // The cause, in UTF-8.
  const char *message;
} MaxrecError;

// A version of SPIR-V.
typedef uint32_t MaxrecSpirvVersion;
enum {
  // The newest that Vulkan 1.1 accepts.
  MAXREC_SPIRV_V1_3 = 3,
  // Accepted by Vulkan 1.1 with `VK_KHR_spirv_1_4`.
  MAXREC_SPIRV_V1_4 = 4,
  // The newest that Vulkan 1.2 accepts.
  MAXREC_SPIRV_V1_5 = 5,
  // The newest that Vulkan 1.3 accepts.
  MAXREC_SPIRV_V1_6 = 6,
};

// A set of features.
typedef struct MaxrecFeatures {
  // One bit for each `MaxrecFeature`, lowest word first.
  uint32_t words[4];
} MaxrecFeatures;

// A set of stages.
typedef uint32_t MaxrecStages;
enum {
  // `Stage::Vertex`.
  MAXREC_STAGES_VERTEX = 0x1,
  // `Stage::TessControl`.
  MAXREC_STAGES_TESS_CONTROL = 0x2,
  // `Stage::TessEval`.
  MAXREC_STAGES_TESS_EVAL = 0x4,
  // `Stage::Geometry`.
  MAXREC_STAGES_GEOMETRY = 0x8,
  // `Stage::Fragment`.
  MAXREC_STAGES_FRAGMENT = 0x10,
  // `Stage::Compute`.
  MAXREC_STAGES_COMPUTE = 0x20,
};

// Bugs of a driver, which a module works around. The caller sets them: the library knows no vendor.
typedef uint32_t MaxrecFaults;
enum {
  // A barrier within control flow hangs (Intel). Such a workgroup runs in lockstep, which moves it out.
  MAXREC_FAULT_DIVERGENT_BARRIER = 0x1,
  // A gather on a texel's edge picks other texels than Maxwell (AMD, Intel). It moves by 1/512 of a texel.
  MAXREC_FAULT_GATHER_ROUNDING = 0x2,
  // A read past the end of a uniform buffer is not 0 (NVIDIA up to Pascal, and any driver without
  // `robustBufferAccess2`). The module checks the offset.
  MAXREC_FAULT_CONSTANT_BOUNDS = 0x4,
  // Float clamps are wrong (Intel on Windows). A maximum and a minimum stand in.
  MAXREC_FAULT_CLAMP = 0x8,
  // `FrontFacing` is wrong when it is used directly (Intel on Windows). It goes through a float.
  MAXREC_FAULT_FRONT_FACING = 0x10,
  // A computed index into a vector is wrong (Qualcomm). Selects stand in.
  MAXREC_FAULT_VECTOR_INDEX = 0x20,
  // Demoting within control flow is wrong (AMD, Samsung). The fragment is killed when it ends.
  MAXREC_FAULT_DEMOTE = 0x40,
  // Chains of bit-field operations, as in a byte swap, are wrong (NVIDIA). Shifts and masks stand in.
  MAXREC_FAULT_BIT_FIELDS = 0x80,
  // Division loses precision under fast math (Metal). It is marked `NoContraction`.
  MAXREC_FAULT_FAST_DIVISION = 0x100,
  // `Trunc` and `RoundEven` are wrong for doubles (lavapipe). Integer operations stand in.
  MAXREC_FAULT_DOUBLE_ROUNDING = 0x200,
  // The tessellator makes only triangles (Metal). Isolines and points count as tessellation that the host lacks.
  MAXREC_FAULT_TESSELLATED_TRIANGLES = 0x400,
  // A stage before the rasterizer must have its position in a block (Qualcomm).
  MAXREC_FAULT_POSITION_BLOCK = 0x800,
  // A value that leaves a loop with no phi is lost in lanes that have left early (SwiftShader). It gets one.
  MAXREC_FAULT_LOOP_EXIT_VALUES = 0x1000,
  // The module is to become WGSL, which has no size of points and no coherent memory, among others.
  MAXREC_FAULT_WGSL = 0x2000,
  // `Exp2` and `Log2` of a NaN give a number (SwiftShader). A select gives the NaN.
  MAXREC_FAULT_EXP_LOG_NANS = 0x4000,
  // Memory has only unsigned atomics (GLSL). A signed 32-bit minimum or maximum loops round a compare-and-swap.
  MAXREC_FAULT_SIGNED_ATOMICS = 0x8000,
};

// False if 0, else true.
typedef uint32_t MaxrecBool;

// What the host can do. Start from `maxrec_profile_preset`.
typedef struct MaxrecProfile {
  // sizeof(MaxrecProfile)
  uint32_t size;
  // The version of the modules.
  MaxrecSpirvVersion spirv;
  // The optional features that are enabled on the device.
  struct MaxrecFeatures features;
  // Lanes in a subgroup: a power of two from 4 to 128.
  uint32_t subgroup_size;
  // The stages that have subgroup operations.
  MaxrecStages subgroup_stages;
  // The workarounds that the driver needs.
  MaxrecFaults faults;
  // `maxComputeSharedMemorySize`: at least 16 KiB.
  uint32_t shared_bytes;
  // `maxClipDistances`.
  uint32_t clip_distances;
  // `minStorageBufferOffsetAlignment`: a power of two up to 256.
  uint32_t storage_alignment;
  // Modules keep to the dialect of SPIR-V that naga reads rightly, and samplers are bound apart from textures.
  MaxrecBool portable;
} MaxrecProfile;

// What has become of a file's pipelines.
typedef struct MaxrecLoaded {
  // sizeof(MaxrecLoaded)
  uint32_t size;
  // Those that are in the cache now.
  uint32_t translated;
  // Those that cannot be translated for this host.
  uint32_t refused;
  // Those that are damaged, or that a later release has written.
  uint32_t unreadable;
} MaxrecLoaded;

// How the stages of a pipeline learn of each other: a `MAXREC_LINKING_` constant.
typedef uint32_t MaxrecLinking;

// A driver's layout of constant memory, from which a `Guest` can answer. Tracing needs none.
typedef uint32_t MaxrecLayout;
enum {
  // That of NVIDIA's driver for games.
  MAXREC_LAYOUT_NVN = 0,
  // That of deko3d, for homebrew.
  MAXREC_LAYOUT_DEKO3D = 1,
};

// The lengths of the arrays of the bindless heap.
typedef struct MaxrecPoolSizes {
  // The slots for textures and images, which the descriptor table leads to.
  uint32_t textures;
  // The samplers.
  uint32_t samplers;
} MaxrecPoolSizes;

// The 3D or the compute engine, as it stands at a draw or a dispatch.
typedef struct MaxrecEngine {
  // sizeof(MaxrecEngine)
  uint32_t size;
  // The guest's driver, or `MAXREC_NONE`.
  MaxrecLayout layout;
  // The draw is indirect, so its parameters come from the host and not from constant memory.
  MaxrecBool indirect;
  // The number of registers.
  uint32_t register_count;
  // The sizes of the renderer's bindless heap, or zeros for the usual ones.
  struct MaxrecPoolSizes pool_sizes;
  // Register `n` holds the last argument of the method at offset `4 * n`.
  const uint32_t *registers;
  // The first argument of `read`. Both must stay valid as long as the programs that are made with them.
  void *context;
  // Copies up to `length` bytes of the GPU's memory, and returns how many there were before one that is not mapped.
  size_t (*read)(void *context, uint64_t address, uint8_t *buffer, size_t length);
} MaxrecEngine;

// A 64-bit address of the guest's GPU, in two words so that every struct has one alignment on all systems.
typedef struct MaxrecAddress {
  uint32_t low;
  uint32_t high;
} MaxrecAddress;

// A buffer of vertices or of transform feedback, in the guest's memory.
typedef struct MaxrecDrawBuffer {
  // Its first byte.
  struct MaxrecAddress address;
  // Its length.
  uint32_t bytes;
  // For vertices: the bytes from one to the next.
  uint32_t stride;
  // For vertices: the instances that share one. With 0, each vertex of the draw has its own.
  uint32_t divisor;
} MaxrecDrawBuffer;

// The values of one draw.
typedef struct MaxrecDrawCall {
  // sizeof(MaxrecDrawCall)
  uint32_t size;
  // The vertices or the indices of each instance.
  uint32_t count;
  // The number of instances.
  uint32_t instances;
  // The first vertex, or what is added to each index.
  uint32_t base_vertex;
  // The first instance.
  uint32_t base_instance;
  // The draw's number within a multi-draw.
  uint32_t draw_index;
  // The bytes of an index: 1, 2 or 4. With 0, the draw is not indexed.
  uint32_t index_bytes;
  // The address of the draw's first index.
  struct MaxrecAddress indices;
  // The index that starts a new strip, if the state has `primitive_restart`. Only as many bits count as an index has.
  uint32_t restart_index;
  // The vertices of a patch.
  uint32_t patch_vertices;
  // The vertex buffers.
  struct MaxrecDrawBuffer vertex_buffers[32];
  // The buffers of transform feedback.
  struct MaxrecDrawBuffer feedback_buffers[4];
  // The scratch memory that tessellated primitives may take, or 0 for 64 MiB. Those that do not fit are dropped.
  uint32_t tessellation_bytes;
} MaxrecDrawCall;

// The command that runs a step: a `MAXREC_ACTION_` constant.
typedef uint32_t MaxrecActionKind;

// The command that runs a step.
typedef struct MaxrecAction {
  // sizeof(MaxrecAction)
  uint32_t size;
  // The command.
  MaxrecActionKind kind;
  // Its arguments.
  uint32_t counts[3];
} MaxrecAction;

// The place of a word in constant memory.
typedef struct MaxrecConstantWord {
  // The constant buffer's slot.
  uint32_t slot;
  // The word's offset in bytes.
  uint32_t offset;
} MaxrecConstantWord;

// One term of a handle: `(word & mask) << shift`. An absent one has the slot `MAXREC_NONE` and the mask 0.
typedef struct MaxrecHandlePart {
  // Where the word is.
  struct MaxrecConstantWord word;
  // The bits that are kept.
  uint32_t mask;
  // How far they move left.
  uint32_t shift;
} MaxrecHandlePart;

// How to compute a handle from constant memory: the OR of the parts and the literal.
//
// A handle has the texture's index in bits 0 to 19 and the sampler's in bits 20 to 31.
typedef struct MaxrecHandle {
  // The words that go into it.
  struct MaxrecHandlePart parts[2];
  // The bits that the code supplies.
  uint32_t literal;
} MaxrecHandle;

// The view type of a texture or an image.
typedef uint32_t MaxrecTextureKind;
enum {
  // One dimension.
  MAXREC_TEXTURE_D1 = 0,
  // Layers of one dimension.
  MAXREC_TEXTURE_D1_ARRAY = 1,
  // Two dimensions.
  MAXREC_TEXTURE_D2 = 2,
  // Layers of two dimensions.
  MAXREC_TEXTURE_D2_ARRAY = 3,
  // Three dimensions.
  MAXREC_TEXTURE_D3 = 4,
  // Six faces.
  MAXREC_TEXTURE_CUBE = 5,
  // Layers of six faces.
  MAXREC_TEXTURE_CUBE_ARRAY = 6,
  // A texel buffer.
  MAXREC_TEXTURE_BUFFER = 7,
};

// How the components of a texel or an attribute are read.
typedef uint32_t MaxrecNumberType;
enum {
  // As floats, which includes normalized formats.
  MAXREC_NUMBER_FLOAT = 0,
  // As signed integers.
  MAXREC_NUMBER_SIGNED = 1,
  // As unsigned integers.
  MAXREC_NUMBER_UNSIGNED = 2,
};

// The format of a texel. Each has the number that SPIR-V gives it.
typedef uint32_t MaxrecImageFormat;
enum {
  MAXREC_FORMAT_RGBA32_FLOAT = 1,
  MAXREC_FORMAT_RGBA16_FLOAT = 2,
  MAXREC_FORMAT_R32_FLOAT = 3,
  MAXREC_FORMAT_RGBA8_UNORM = 4,
  MAXREC_FORMAT_RGBA8_SNORM = 5,
  MAXREC_FORMAT_RG32_FLOAT = 6,
  MAXREC_FORMAT_RG16_FLOAT = 7,
  MAXREC_FORMAT_RG11_B10_FLOAT = 8,
  MAXREC_FORMAT_R16_FLOAT = 9,
  MAXREC_FORMAT_RGBA16_UNORM = 10,
  MAXREC_FORMAT_RGB10_A2_UNORM = 11,
  MAXREC_FORMAT_RG16_UNORM = 12,
  MAXREC_FORMAT_RG8_UNORM = 13,
  MAXREC_FORMAT_R16_UNORM = 14,
  MAXREC_FORMAT_R8_UNORM = 15,
  MAXREC_FORMAT_RGBA16_SNORM = 16,
  MAXREC_FORMAT_RG16_SNORM = 17,
  MAXREC_FORMAT_RG8_SNORM = 18,
  MAXREC_FORMAT_R16_SNORM = 19,
  MAXREC_FORMAT_R8_SNORM = 20,
  MAXREC_FORMAT_RGBA32_SINT = 21,
  MAXREC_FORMAT_RGBA16_SINT = 22,
  MAXREC_FORMAT_RGBA8_SINT = 23,
  MAXREC_FORMAT_R32_SINT = 24,
  MAXREC_FORMAT_RG32_SINT = 25,
  MAXREC_FORMAT_RG16_SINT = 26,
  MAXREC_FORMAT_RG8_SINT = 27,
  MAXREC_FORMAT_R16_SINT = 28,
  MAXREC_FORMAT_R8_SINT = 29,
  MAXREC_FORMAT_RGBA32_UINT = 30,
  MAXREC_FORMAT_RGBA16_UINT = 31,
  MAXREC_FORMAT_RGBA8_UINT = 32,
  MAXREC_FORMAT_R32_UINT = 33,
  MAXREC_FORMAT_RGB10_A2_UINT = 34,
  MAXREC_FORMAT_RG32_UINT = 35,
  MAXREC_FORMAT_RG16_UINT = 36,
  MAXREC_FORMAT_RG8_UINT = 37,
  MAXREC_FORMAT_R16_UINT = 38,
  MAXREC_FORMAT_R8_UINT = 39,
  MAXREC_FORMAT_R64_UINT = 40,
};

// What a translation needs to know of a texture.
typedef struct MaxrecTextureInfo {
  // sizeof(MaxrecTextureInfo)
  uint32_t size;
  // Its view type.
  MaxrecTextureKind kind;
  // The type of its components.
  MaxrecNumberType number;
  // It has several samples.
  MaxrecBool multisample;
  // Its format, which a host may need to know of a storage image, or `MAXREC_NONE`.
  MaxrecImageFormat format;
  // Its coordinates are texels, and not fractions of its size.
  MaxrecBool rectangle;
} MaxrecTextureInfo;

// A value that a driver keeps in constant memory, and that the host has as a built-in.
typedef uint32_t MaxrecDrawParameter;
enum {
  // The draw's first vertex.
  MAXREC_DRAW_BASE_VERTEX = 0,
  // The draw's first instance.
  MAXREC_DRAW_BASE_INSTANCE = 1,
  // The draw's number within a multi-draw.
  MAXREC_DRAW_DRAW_INDEX = 2,
};

// A set of attribute components.
typedef struct MaxrecAttributes {
  // Bit `n`, lowest word first, stands for the byte address `4 * n`.
  uint32_t words[8];
} MaxrecAttributes;

// A stage of the pipeline.
typedef uint32_t MaxrecStage;
enum {
  // Runs for each vertex.
  MAXREC_STAGE_VERTEX = 0,
  // Runs for each output vertex of a patch.
  MAXREC_STAGE_TESS_CONTROL = 1,
  // Runs for each tessellated vertex.
  MAXREC_STAGE_TESS_EVAL = 2,
  // Runs for each primitive.
  MAXREC_STAGE_GEOMETRY = 3,
  // Runs for each pixel or sample.
  MAXREC_STAGE_FRAGMENT = 4,
  // Runs in workgroups, outside the graphics pipeline.
  MAXREC_STAGE_COMPUTE = 5,
};

// The questions that a translation asks. A callback writes `answer` and returns true, or returns false for "unknown".
// A null one always means "unknown". Callbacks run on the calling thread, and must not throw or jump out.
typedef struct MaxrecGuest {
  // sizeof(MaxrecGuest)
  uint32_t size;
  // The first argument of every callback.
  void *context;
  // Copies up to `length` bytes of the code region from `address` on, and returns how many there were. A piece may
  // reach past the program's end. This is the only callback that must not be null.
  size_t (*read_code)(void *context, uint32_t address, uint8_t *buffer, size_t length);
  // A word of constant memory that shapes the translation, such as an entry of a jump table.
  bool (*constant)(void *context, struct MaxrecConstantWord word, uint32_t *answer);
  // The slot from which bound texture instructions read their handles: 2 under NVN, 0 under deko3d. If unknown, 0.
  bool (*handle_slot)(void *context, uint32_t *answer);
  // The slots that hold a buffer, one bit each, for a program that computes the slot. If unknown, all of them.
  bool (*bound_slots)(void *context, uint32_t *answer);
  // The texture that a handle names now. If unknown, it holds floats and has the kind that the instruction states.
  // `answer` arrives with the defaults. Write no field that lies past its `size`.
  bool (*texture)(void *context, const struct MaxrecHandle *handle, struct MaxrecTextureInfo *answer);
  // The length of the array of handles or pointers that starts at `first`, with `stride` bytes to each. If unknown,
  // there are 32 handles or 16 pointers.
  bool (*handle_count)(void *context, struct MaxrecConstantWord first, uint32_t stride, uint32_t *answer);
  // The built-in that a word of slot 0 is to come from, as after an indirect draw. If unknown, it is read as it is.
  bool (*draw_parameter)(void *context, struct MaxrecConstantWord word, MaxrecDrawParameter *answer);
  // Whether the address at `pointer` is no multiple of `alignment`, so that the host cannot bind it as it is.
  bool (*is_misaligned)(void *context, struct MaxrecConstantWord pointer, uint32_t alignment);
  // The attributes that a passthrough geometry program passes on: those whose bit is clear in the hardware's mask.
  // If unknown, all of `previous_outputs`, or without those what the header, the state and the next stage call for.
  bool (*passed_through)(void *context, struct MaxrecAttributes *answer);
  // Where the driver keeps the address of a stage's storage buffer `index`. Return false past the last.
  bool (*buffer_pointer)(void *context, MaxrecStage stage, uint32_t index, struct MaxrecConstantWord *answer);
  // The bindless heap, for handles that cannot be traced. If unknown, they are `PoolSizes::USUAL`.
  bool (*pool_sizes)(void *context, struct MaxrecPoolSizes *answer);
} MaxrecGuest;

// The compiler that is to read the text.
typedef uint32_t MaxrecGlslTarget;

// UTF-8 that the library has made. Free it with `maxrec_text_free`.
typedef struct MaxrecText {
  // The bytes, with a NUL after them.
  const char *bytes;
  // Their number, without the NUL.
  size_t length;
} MaxrecText;

// An entry of the texture header pool. Numbers that are not decoded further are those of open-gpu-doc's `clb197tex.h`.
typedef struct MaxrecTextureHeader {
  // sizeof(MaxrecTextureHeader)
  uint32_t size;
  MaxrecTextureKind kind;
  MaxrecNumberType number;
  // Its format, if SPIR-V can declare it, or `MAXREC_NONE`.
  MaxrecImageFormat format;
  MaxrecBool rectangle;
  // Its first byte.
  struct MaxrecAddress address;
  // Its width, its height, and its depth or its layers. A cube counts as one layer.
  uint32_t extent[3];
  // The levels in memory.
  uint32_t levels;
  // The first and the last level of the view.
  uint32_t view_levels[2];
  // `COMPONENTS`: the sizes of the components, or the kind of compression.
  uint32_t components;
  // `R_DATA_TYPE` and those of the other components.
  uint32_t data_types[4];
  // `X_SOURCE` and the others: 0 for zero, 2 to 5 for a component, and 6 or 7 for an integer or a float one.
  uint32_t swizzle[4];
  // Its colours are converted from sRGB.
  MaxrecBool srgb;
  // `MULTI_SAMPLE_COUNT`, which is 0 for one sample.
  uint32_t sample_mode;
  // Bytes from one row to the next, if it is stored row by row, or `MAXREC_NONE`.
  uint32_t pitch;
  // If it is block-linear: the logarithms of a block's width, height and depth in GOBs.
  uint32_t block[3];
} MaxrecTextureHeader;

// How a value must compare with a reference.
typedef uint32_t MaxrecComparison;
enum {
  // It never passes.
  MAXREC_COMPARISON_NEVER = 0,
  // `<`
  MAXREC_COMPARISON_LESS = 1,
  // `==`
  MAXREC_COMPARISON_EQUAL = 2,
  // `<=`
  MAXREC_COMPARISON_LESS_EQUAL = 3,
  // `>`
  MAXREC_COMPARISON_GREATER = 4,
  // `!=`
  MAXREC_COMPARISON_NOT_EQUAL = 5,
  // `>=`
  MAXREC_COMPARISON_GREATER_EQUAL = 6,
  // It always passes.
  MAXREC_COMPARISON_ALWAYS = 7,
};

// An entry of the sampler pool. Numbers that are not decoded further are those of open-gpu-doc's `clb197tex.h`.
typedef struct MaxrecSamplerDescriptor {
  // sizeof(MaxrecSamplerDescriptor)
  uint32_t size;
  // `ADDRESS_U`, `_V` and `_P`. The first four are Vulkan's `VkSamplerAddressMode`: repeat, mirror, clamp to the edge
  // and clamp to the border.
  uint32_t address_modes[3];
  // How a depth must compare with the reference, or `MAXREC_NONE`.
  MaxrecComparison compare;
  // Magnification blends texels.
  MaxrecBool mag_linear;
  // Minification blends texels.
  MaxrecBool min_linear;
  // Whether neighbouring levels are blended. With `MAXREC_NONE`, only the first level is used.
  uint32_t mip_linear;
  // The most samples along the axis of anisotropy, from 1 to 16.
  uint32_t max_anisotropy;
  // What is added to the level of detail.
  float lod_bias;
  // The least and the greatest level of detail.
  float lod_range[2];
  // Coordinates count texels, whatever the header says.
  MaxrecBool unnormalized;
  // The bits of the border's components.
  uint32_t border[4];
} MaxrecSamplerDescriptor;

// A range of the guest GPU's memory.
typedef struct MaxrecBufferRange {
  // Its first byte.
  struct MaxrecAddress address;
  // Its length. A slot that has none is not bound.
  uint32_t bytes;
} MaxrecBufferRange;

// What launches a compute program: version 1.7 in open-gpu-doc's `clb1c0qmd.h`.
typedef struct MaxrecLaunchDescriptor {
  // sizeof(MaxrecLaunchDescriptor)
  uint32_t size;
  // Where the program starts in the program region.
  uint32_t program;
  // The workgroups along x, y and z.
  uint32_t groups[3];
  uint32_t workgroup_size[3];
  uint32_t shared_bytes;
  uint32_t local_bytes;
  // The constant buffers.
  struct MaxrecBufferRange constant_buffers[8];
  // A texture takes the sampler of its own index, and not the one that its handle names.
  MaxrecBool linked_samplers;
} MaxrecLaunchDescriptor;

// The limits of a device that bear on a pipeline. The default has the least that Vulkan allows.
typedef struct MaxrecDeviceLimits {
  // sizeof(MaxrecDeviceLimits)
  uint32_t size;
  // `maxBoundDescriptorSets`.
  uint32_t bound_descriptor_sets;
  // `maxPushConstantsSize`.
  uint32_t push_constant_bytes;
  // `maxUniformBufferRange`.
  uint32_t uniform_buffer_bytes;
  // `maxPerStageDescriptorSamplers`, `-UniformBuffers`, `-StorageBuffers`, `-SampledImages` and `-StorageImages`.
  uint32_t stage_descriptors[5];
  // The same five of `maxDescriptorSet`.
  uint32_t pipeline_descriptors[5];
  // `maxPerStageResources`.
  uint32_t stage_resources;
  // For each graphics stage, `maxVertexInputAttributes` times 4, or its limit on input components for a vertex.
  uint32_t input_components[5];
  // For each graphics stage, its limit on output components for a vertex, or `maxFragmentOutputAttachments` times 4.
  uint32_t output_components[5];
  // `maxTessellationControlPerPatchOutputComponents`.
  uint32_t patch_components;
  // `maxTessellationPatchSize`.
  uint32_t patch_vertices;
  // `maxGeometryShaderInvocations`.
  uint32_t geometry_invocations;
  // `maxGeometryOutputVertices`.
  uint32_t geometry_vertices;
  // `maxGeometryTotalOutputComponents`.
  uint32_t geometry_components;
  // `maxComputeWorkGroupSize`.
  uint32_t workgroup_size[3];
  // `maxComputeWorkGroupInvocations`.
  uint32_t workgroup_invocations;
  // `maxComputeSharedMemorySize`.
  uint32_t shared_bytes;
} MaxrecDeviceLimits;

// A BLAKE3 hash. A guest cannot make two things have the same, so it can stand for what it was made of.
typedef struct MaxrecDigest {
  uint8_t bytes[32];
} MaxrecDigest;

// The plan of a pipeline.
typedef struct MaxrecPipelineSummary {
  // sizeof(MaxrecPipelineSummary)
  uint32_t size;
  // The number of steps, which run in order.
  uint32_t step_count;
  // Pipelines with the same can share their Vulkan objects.
  struct MaxrecDigest digest;
} MaxrecPipelineSummary;

// What a step runs as: a `MAXREC_STEP_` constant.
typedef uint32_t MaxrecStepKind;

// The primitives that reach a geometry program.
typedef uint32_t MaxrecInputTopology;
enum {
  // One vertex.
  MAXREC_INPUT_POINTS = 0,
  // Two vertices.
  MAXREC_INPUT_LINES = 1,
  // Four vertices.
  MAXREC_INPUT_LINES_ADJACENCY = 2,
  // Three vertices.
  MAXREC_INPUT_TRIANGLES = 3,
  // Six vertices.
  MAXREC_INPUT_TRIANGLES_ADJACENCY = 4,
};

// One of the host's pipelines.
typedef struct MaxrecStep {
  // sizeof(MaxrecStep)
  uint32_t size;
  // What it runs as.
  MaxrecStepKind kind;
  // The number of indices for `maxrec_pipeline_module`.
  uint32_t module_count;
  // The number of indices for `maxrec_pipeline_descriptor`.
  uint32_t descriptor_count;
  // The number of descriptor sets, with the empty ones before the last.
  uint32_t set_count;
  // The `VkPushConstantRange`. Its size is 0 if there is none.
  MaxrecStages push_stages;
  uint32_t push_offset;
  uint32_t push_size;
  // What an emulated draw draws, or `MAXREC_NONE`.
  MaxrecInputTopology primitives;
} MaxrecStep;

// A module and what goes with it. Only the library makes one. `maxrec_translation_free` frees all its parts.
typedef struct MaxrecTranslation {
  // The SPIR-V module. Its entry point is `main`.
  const uint32_t *words;
  // The number of words.
  size_t word_count;
  // How to bind and run it.
  const struct MaxrecReflection *reflection;
  // All that has shaped it: the key under which to cache it.
  const struct MaxrecRecord *record;
} MaxrecTranslation;

// A descriptor set and a binding in it. An optional one is absent if its set is `MAXREC_NONE`.
typedef struct MaxrecBinding {
  // The descriptor set.
  uint32_t set;
  // The binding within it.
  uint32_t binding;
} MaxrecBinding;

// What a descriptor is for: a `MAXREC_RESOURCE_` constant.
typedef uint32_t MaxrecResourceKind;

// One binding of a descriptor set.
typedef struct MaxrecDescriptor {
  // sizeof(MaxrecDescriptor)
  uint32_t size;
  // Its place.
  struct MaxrecBinding binding;
  // Its `VkDescriptorType`.
  uint32_t kind;
  // The length of its array, or 1.
  uint32_t count;
  // The stages that use it. The bits are those of `VkShaderStageFlags`.
  MaxrecStages stages;
  // The guest's stage whose state it takes.
  MaxrecStage stage;
  // What it is for. The entry with its binding in the reflection of its module says more.
  MaxrecResourceKind resource;
} MaxrecDescriptor;

// The number of one bit of `MaxrecFeatures`.
typedef uint32_t MaxrecFeature;
enum {
  // `geometryShader`.
  MAXREC_FEATURE_GEOMETRY = 0,
  // `tessellationShader`.
  MAXREC_FEATURE_TESSELLATION = 1,
  // `shaderTessellationAndGeometryPointSize`.
  MAXREC_FEATURE_LATE_POINT_SIZE = 2,
  // `shaderClipDistance`.
  MAXREC_FEATURE_CLIP_DISTANCE = 3,
  // `multiViewport`.
  MAXREC_FEATURE_MULTI_VIEWPORT = 4,
  // `VK_EXT_shader_viewport_index_layer`.
  MAXREC_FEATURE_VERTEX_LAYER = 5,
  // `shaderDrawParameters`.
  MAXREC_FEATURE_DRAW_PARAMETERS = 6,
  // `sampleRateShading`.
  MAXREC_FEATURE_SAMPLE_SHADING = 7,
  // `shaderDemoteToHelperInvocation`.
  MAXREC_FEATURE_DEMOTE = 8,
  // `vertexPipelineStoresAndAtomics`.
  MAXREC_FEATURE_VERTEX_STORES = 9,
  // `fragmentStoresAndAtomics`.
  MAXREC_FEATURE_FRAGMENT_STORES = 10,
  // `shaderFloat64`.
  MAXREC_FEATURE_FLOAT64 = 11,
  // `shaderInt64`.
  MAXREC_FEATURE_INT64 = 12,
  // `shaderBufferInt64Atomics`.
  MAXREC_FEATURE_BUFFER_INT64_ATOMICS = 13,
  // `shaderSharedInt64Atomics`.
  MAXREC_FEATURE_SHARED_INT64_ATOMICS = 14,
  // `workgroupMemoryExplicitLayout`.
  MAXREC_FEATURE_WORKGROUP_LAYOUT = 15,
  // `imageCubeArray`.
  MAXREC_FEATURE_CUBE_ARRAY = 16,
  // `shaderImageGatherExtended`.
  MAXREC_FEATURE_GATHER_EXTENDED = 17,
  // `shaderStorageImageExtendedFormats`.
  MAXREC_FEATURE_IMAGE_EXTENDED_FORMATS = 18,
  // `shaderStorageImageReadWithoutFormat`.
  MAXREC_FEATURE_IMAGE_READ_WITHOUT_FORMAT = 19,
  // `shaderStorageImageWriteWithoutFormat`.
  MAXREC_FEATURE_IMAGE_WRITE_WITHOUT_FORMAT = 20,
  // `shaderResourceResidency`.
  MAXREC_FEATURE_SPARSE_RESIDENCY = 21,
  // `shaderResourceMinLod`.
  MAXREC_FEATURE_MIN_LOD = 22,
  // `shaderSampledImageArrayDynamicIndexing` and `shaderStorageImageArrayDynamicIndexing`.
  MAXREC_FEATURE_DYNAMIC_INDEXING = 23,
  // The dynamic and non-uniform indexing features of sampled images, storage images and both texel buffers.
  MAXREC_FEATURE_NON_UNIFORM_INDEXING = 24,
  // `VK_SUBGROUP_FEATURE_VOTE_BIT`.
  MAXREC_FEATURE_SUBGROUP_VOTE = 25,
  // `VK_SUBGROUP_FEATURE_BALLOT_BIT`.
  MAXREC_FEATURE_SUBGROUP_BALLOT = 26,
  // `VK_SUBGROUP_FEATURE_SHUFFLE_BIT`.
  MAXREC_FEATURE_SUBGROUP_SHUFFLE = 27,
  // `VK_SUBGROUP_FEATURE_QUAD_BIT`.
  MAXREC_FEATURE_SUBGROUP_QUAD = 28,
  // `shaderSignedZeroInfNanPreserveFloat32`.
  MAXREC_FEATURE_FLOAT32_SPECIALS = 29,
  // `shaderSignedZeroInfNanPreserveFloat64`.
  MAXREC_FEATURE_FLOAT64_SPECIALS = 30,
  // `shaderDenormFlushToZeroFloat32`, with a `denormBehaviorIndependence` other than none.
  MAXREC_FEATURE_FLOAT32_FLUSH = 31,
  // `shaderDenormPreserveFloat32`, with a `denormBehaviorIndependence` other than none.
  MAXREC_FEATURE_FLOAT32_DENORMALS = 32,
  // `shaderDenormPreserveFloat64`, with a `denormBehaviorIndependence` of all.
  MAXREC_FEATURE_FLOAT64_DENORMALS = 33,
  // The driver rounds `Fma` once. Vulkan does not promise it, and no query tells.
  MAXREC_FEATURE_FUSED_MULTIPLY_ADD = 34,
  // `shaderFloat16`. Beside `FLOAT32_SPECIALS`, also `shaderSignedZeroInfNanPreserveFloat16`.
  MAXREC_FEATURE_FLOAT16 = 35,
  // `shaderImageInt64Atomics`.
  MAXREC_FEATURE_IMAGE_INT64_ATOMICS = 36,
  // `shaderInt8`.
  MAXREC_FEATURE_INT8 = 37,
  // `shaderInt16`.
  MAXREC_FEATURE_INT16 = 38,
  // `storageBuffer8BitAccess`.
  MAXREC_FEATURE_STORAGE_8BIT = 39,
  // `storageBuffer16BitAccess`.
  MAXREC_FEATURE_STORAGE_16BIT = 40,
  // `workgroupMemoryExplicitLayout8BitAccess`.
  MAXREC_FEATURE_WORKGROUP_8BIT = 41,
  // `workgroupMemoryExplicitLayout16BitAccess`.
  MAXREC_FEATURE_WORKGROUP_16BIT = 42,
  // Several variables may share the binding of a storage buffer. Vulkan promises it, but not all drivers do.
  MAXREC_FEATURE_BUFFER_ALIASING = 43,
  // `shaderBufferFloat32AtomicAdd`.
  MAXREC_FEATURE_FLOAT32_ATOMIC_ADD = 44,
  // `shaderBufferFloat16AtomicAdd`.
  MAXREC_FEATURE_FLOAT16_ATOMIC_ADD = 45,
  // `shaderBufferFloat16AtomicMinMax`.
  MAXREC_FEATURE_FLOAT16_ATOMIC_MIN_MAX = 46,
  // `vulkanMemoryModel` and `vulkanMemoryModelDeviceScope`.
  MAXREC_FEATURE_VULKAN_MEMORY_MODEL = 47,
  // `shaderSubgroupUniformControlFlow`.
  MAXREC_FEATURE_UNIFORM_CONTROL_FLOW = 48,
  // `shaderMaximalReconvergence`.
  MAXREC_FEATURE_MAXIMAL_RECONVERGENCE = 49,
  // `shaderZeroInitializeWorkgroupMemory`.
  MAXREC_FEATURE_ZERO_WORKGROUP_MEMORY = 50,
  // `scalarBlockLayout`.
  MAXREC_FEATURE_SCALAR_LAYOUT = 51,
  // `VK_NV_viewport_array2`.
  MAXREC_FEATURE_VIEWPORT_MASK = 52,
  // `transformFeedback`.
  MAXREC_FEATURE_TRANSFORM_FEEDBACK = 53,
  // `geometryStreams`.
  MAXREC_FEATURE_GEOMETRY_STREAMS = 54,
  // `bufferDeviceAddress`.
  MAXREC_FEATURE_DEVICE_ADDRESSES = 55,
  // `VK_EXT_post_depth_coverage`.
  MAXREC_FEATURE_POST_DEPTH_COVERAGE = 56,
  // `dualSrcBlend`.
  MAXREC_FEATURE_DUAL_SOURCE = 57,
  // The 8- and 16-bit SNORM formats can be uniform texel buffers.
  MAXREC_FEATURE_SNORM_BUFFERS = 58,
  // `minTexelGatherOffset` and `maxTexelGatherOffset` reach from -32 to 31.
  MAXREC_FEATURE_WIDE_GATHER_OFFSETS = 59,
  // `shaderRoundingModeRTEFloat32`, with a `roundingModeIndependence` other than none.
  MAXREC_FEATURE_FLOAT32_NEAREST = 60,
  // `fragmentShaderPixelInterlock`.
  MAXREC_FEATURE_FRAGMENT_INTERLOCK = 61,
};

// What a program does that hosts differ in. A conversion, an access or an atomic counts for each of its types.
typedef uint32_t MaxrecUses;
enum {
  // Half precision.
  MAXREC_USES_FLOAT16 = 0x1,
  // Double precision.
  MAXREC_USES_FLOAT64 = 0x2,
  // 8-bit integers.
  MAXREC_USES_INT8 = 0x4,
  // 16-bit integers.
  MAXREC_USES_INT16 = 0x8,
  // 64-bit integers.
  MAXREC_USES_INT64 = 0x10,
  // Atomics on 64-bit integers.
  MAXREC_USES_INT64_ATOMICS = 0x20,
  // The wrapping increment, in shared memory.
  MAXREC_USES_SHARED_INCREMENT = 0x40,
  // The wrapping decrement, in shared memory.
  MAXREC_USES_SHARED_DECREMENT = 0x80,
  // The wrapping increment, in global memory or an image.
  MAXREC_USES_GLOBAL_INCREMENT = 0x100,
  // The wrapping decrement, in global memory or an image.
  MAXREC_USES_GLOBAL_DECREMENT = 0x200,
  // The atomic sum of floats.
  MAXREC_USES_FLOAT32_ATOMIC_ADD = 0x400,
  // The atomic sum of pairs of halves.
  MAXREC_USES_FLOAT16_ATOMIC_ADD = 0x800,
  // The atomic minimum of pairs of halves.
  MAXREC_USES_FLOAT16_ATOMIC_MIN = 0x1000,
  // The atomic maximum of pairs of halves.
  MAXREC_USES_FLOAT16_ATOMIC_MAX = 0x2000,
  // An FSWZADD that is not part of a derivative.
  MAXREC_USES_SWIZZLE_ADD = 0x4000,
  // The lane's number, or a mask that follows from it.
  MAXREC_USES_LANE = 0x8000,
  // Votes and ballots.
  MAXREC_USES_VOTE = 0x10000,
  // A shuffle that is not part of a derivative.
  MAXREC_USES_SHUFFLE = 0x20000,
  // Whether texels are resident.
  MAXREC_USES_SPARSE_RESIDENCY = 0x40000,
  // A clamp on a computed level of detail.
  MAXREC_USES_LOD_CLAMP = 0x80000,
  // The base vertex, the base instance or the draw's number.
  MAXREC_USES_DRAW_PARAMETERS = 0x100000,
};

// The element types through which a module reaches a memory. Each is a variable, and they alias.
typedef uint32_t MaxrecViews;
enum {
  // Words.
  MAXREC_VIEW_U32 = 0x1,
  // Bytes.
  MAXREC_VIEW_U8 = 0x2,
  // 16-bit integers.
  MAXREC_VIEW_U16 = 0x4,
  // Pairs of words.
  MAXREC_VIEW_U32X2 = 0x8,
  // Vectors of four words.
  MAXREC_VIEW_U32X4 = 0x10,
  // 64-bit integers, for atomics.
  MAXREC_VIEW_U64 = 0x20,
  // Floats, for atomics.
  MAXREC_VIEW_F32 = 0x40,
  // Halves, for atomics.
  MAXREC_VIEW_F16 = 0x80,
};

// The lengths of a reflection's lists, the library's own buffers, which are optional, and what the module uses.
typedef struct MaxrecSummary {
  // sizeof(MaxrecSummary)
  uint32_t size;
  // The stage that the module runs as.
  MaxrecStage stage;
  // Bytes from the program's start, header included, to the end of the last instruction that can be reached.
  uint32_t code_bytes;
  // The Maxwell instructions that can be reached.
  uint32_t instructions;
  // The number of indices for `maxrec_reflection_constant_buffer`.
  uint32_t constant_buffer_count;
  // The number of indices for `maxrec_reflection_storage_buffer`.
  uint32_t storage_buffer_count;
  // The number of indices for `maxrec_reflection_texture`.
  uint32_t texture_count;
  // The number of indices for `maxrec_reflection_image`.
  uint32_t image_count;
  // The number of indices for `maxrec_reflection_parameter`.
  uint32_t parameter_count;
  // The number of indices for `maxrec_reflection_approximation`.
  uint32_t approximation_count;
  // The uniform buffer for the parameters that are supplied that way.
  struct MaxrecBinding parameter_buffer;
  // The storage buffer for a `PageTable`, if a pointer could not be traced.
  struct MaxrecBinding page_table;
  // The descriptor table of the bindless fallback, if a handle could not be traced: a storage buffer of
  // `DirectoryEntry` words.
  struct MaxrecBinding directory;
  // The length of the bindless heap's arrays of samplers.
  uint32_t pool_samplers;
  // What the program does, whether the host or a fallback does it.
  MaxrecUses uses;
  // The host features that the module relies on.
  struct MaxrecFeatures features;
  // The types through which the module reaches shared memory.
  MaxrecViews shared_views;
  // It may discard its fragment.
  MaxrecBool discards;
  // It may write to a storage buffer or an image.
  MaxrecBool writes_memory;
  // The guest's stage if the module runs as another, or else `MAXREC_NONE`.
  MaxrecStage guest_stage;
} MaxrecSummary;

// What a program reads from the stage before it and writes for the stage after it.
typedef struct MaxrecInterface {
  // sizeof(MaxrecInterface)
  uint32_t size;
  // The components read.
  struct MaxrecAttributes inputs;
  // The components written.
  struct MaxrecAttributes outputs;
  // The per-patch components read.
  struct MaxrecAttributes patch_inputs;
  // The per-patch components written.
  struct MaxrecAttributes patch_outputs;
  // The fragment inputs that are not interpolated.
  struct MaxrecAttributes flat;
  // The fragment inputs that are interpolated without perspective.
  struct MaxrecAttributes screen_linear;
  // The type of each vertex input location.
  MaxrecNumberType input_types[32];
  // The colour components written: bit `4 * target + component`.
  uint32_t targets;
  // The type of each colour output.
  MaxrecNumberType target_types[8];
  // The fragment program writes its depth.
  MaxrecBool depth;
  // The fragment program writes its sample mask.
  MaxrecBool sample_mask;
  // Targets 0 and 1 are the two sources of location 0.
  MaxrecBool dual_source;
  // The locations of the 4 colours, fog, 10 texture coordinates and the layer, or `MAXREC_NONE`.
  uint32_t moved_inputs[16];
  // The same of the outputs.
  uint32_t moved_outputs[16];
  // The output that holds the layer, if the host cannot set it in this stage. Otherwise `MAXREC_NONE`.
  uint32_t layer_location;
  // The number of indices for `maxrec_reflection_capture`.
  uint32_t capture_count;
} MaxrecInterface;

// The primitives that a geometry program emits.
typedef uint32_t MaxrecOutputTopology;
enum {
  // Separate points.
  MAXREC_OUTPUT_POINTS = 0,
  // Strips of lines.
  MAXREC_OUTPUT_LINE_STRIP = 1,
  // Strips of triangles.
  MAXREC_OUTPUT_TRIANGLE_STRIP = 2,
};

// The shape that the tessellator divides.
typedef uint32_t MaxrecTessellationDomain;
enum {
  // A set of lines.
  MAXREC_DOMAIN_ISOLINES = 0,
  // A triangle.
  MAXREC_DOMAIN_TRIANGLES = 1,
  // A quadrilateral.
  MAXREC_DOMAIN_QUADS = 2,
};

// How the tessellator divides an edge.
typedef uint32_t MaxrecTessellationSpacing;
enum {
  // Into equal parts.
  MAXREC_SPACING_EQUAL = 0,
  // Into an odd number of parts, two of them shorter.
  MAXREC_SPACING_FRACTIONAL_ODD = 1,
  // Into an even number of parts, two of them shorter.
  MAXREC_SPACING_FRACTIONAL_EVEN = 2,
};

// What the tessellator emits. Winding is for Vulkan's default, the upper-left domain origin.
typedef uint32_t MaxrecTessellationOutput;
enum {
  // A point for each vertex.
  MAXREC_TESSELLATION_POINTS = 0,
  // Lines.
  MAXREC_TESSELLATION_LINES = 1,
  // Clockwise triangles.
  MAXREC_TESSELLATION_CLOCKWISE = 2,
  // Counter-clockwise triangles.
  MAXREC_TESSELLATION_COUNTER_CLOCKWISE = 3,
};

// The tessellator's mode. An optional one is absent if its domain is `MAXREC_NONE`.
typedef struct MaxrecTessellation {
  // The shape that is divided.
  MaxrecTessellationDomain domain;
  // How its edges are divided.
  MaxrecTessellationSpacing spacing;
  // What is emitted.
  MaxrecTessellationOutput output;
} MaxrecTessellation;

// How the depth that a fragment program writes compares with the interpolated one, which lets a host test early.
// In GLSL it is the layout of `gl_FragDepth`, and in SPIR-V an execution mode.
typedef uint32_t MaxrecDepthPromise;
enum {
  // It may be anything: `depth_any`.
  MAXREC_DEPTH_ANY = 0,
  // It is greater or equal: `depth_greater`, `DepthGreater`.
  MAXREC_DEPTH_GREATER = 1,
  // It is less or equal: `depth_less`, `DepthLess`.
  MAXREC_DEPTH_LESS = 2,
  // It is equal: `depth_unchanged`, `DepthUnchanged`.
  MAXREC_DEPTH_UNCHANGED = 3,
};

// How a program is run. A field that does not concern the stage is zero, false or `MAXREC_NONE`.
typedef struct MaxrecExecution {
  // sizeof(MaxrecExecution)
  uint32_t size;
  // Invocations in a workgroup, along x, y and z.
  uint32_t workgroup_size[3];
  // Bytes of shared memory for each workgroup.
  uint32_t shared_bytes;
  // Bytes of local memory for each invocation.
  uint32_t local_bytes;
  // Invocations of a geometry program for each primitive.
  uint32_t invocations;
  // The most vertices that a geometry program emits, or the size of a tessellation control program's patch.
  uint32_t output_vertices;
  // What a geometry program reads.
  MaxrecInputTopology input_topology;
  // What a geometry program emits.
  MaxrecOutputTopology output_topology;
  // The mode of a tessellation evaluation program.
  struct MaxrecTessellation tessellation;
  // Depth and stencil tests run before the fragment program.
  MaxrecBool early_tests;
  // The fragment program must run for each sample: enable sample shading in the pipeline.
  MaxrecBool per_sample;
  // The coverage mask that the fragment program reads is the one that the early tests leave.
  MaxrecBool post_depth_coverage;
  // Conservative depth, as in the layout of `gl_FragDepth`.
  MaxrecDepthPromise depth_promise;
  // Bytes of the scratch buffer that each workgroup takes in place of shared memory.
  uint32_t spilled_shared_bytes;
} MaxrecExecution;

// A uniform buffer that holds one slot of constant memory.
typedef struct MaxrecConstantBuffer {
  // sizeof(MaxrecConstantBuffer)
  uint32_t size;
  // Where to bind it.
  struct MaxrecBinding binding;
  // The guest's slot.
  uint32_t slot;
  // The size that the module declares: a multiple of 16, and all of the slot if it is indexed.
  uint32_t bytes;
  // The module reads it at computed offsets.
  MaxrecBool indexed;
} MaxrecConstantBuffer;

// What a module does to a buffer or an image.
typedef uint32_t MaxrecAccess;
enum {
  // It reads.
  MAXREC_ACCESS_READ = 0x1,
  // It writes.
  MAXREC_ACCESS_WRITE = 0x2,
  // It uses atomics, which also read and write.
  MAXREC_ACCESS_ATOMIC = 0x4,
  // It must see other invocations' writes, or they must see its own.
  MAXREC_ACCESS_COHERENT = 0x8,
};

// A storage buffer that holds global memory from a guest address on.
typedef struct MaxrecStorageBuffer {
  // sizeof(MaxrecStorageBuffer)
  uint32_t size;
  // Where to bind it.
  struct MaxrecBinding binding;
  // Where constant memory holds the 64-bit address of its first byte. Drivers often put a 32-bit size after it.
  struct MaxrecConstantWord pointer;
  // Bind from that address rounded down to a multiple of this: 1, unless the guest said that it is misaligned.
  uint32_t alignment;
  // What the module does to it.
  MaxrecAccess access;
  // The types through which the module reaches it.
  MaxrecViews views;
  // The number of a buffer that is no memory of the guest, or else `MAXREC_NONE`.
  uint32_t own;
} MaxrecStorageBuffer;

// An array of descriptors. Element `n` has the handle whose first part lies `n * stride` bytes further on.
//
// The program need not use every element, even of an array of one. Bind a dummy for a handle that does not suit.
typedef struct MaxrecHandleArray {
  // The number of descriptors, or 0 if it is one descriptor and no array.
  uint32_t count;
  // Bytes from one handle to the next.
  uint32_t stride;
} MaxrecHandleArray;

// What a renderer that raises the resolution may do with a texture or an image.
typedef uint32_t MaxrecScaling;
enum {
  // The module does not depend on its size, so it may have any scale.
  MAXREC_SCALING_FREE = 0,
  // The module counts its texels. If it is scaled, set `scales_resolution` and its bit among the parameters.
  MAXREC_SCALING_NEEDS_SCALE = 1,
  // The module counts its texels, and cannot make up for a scale. Bind it at the guest's size.
  MAXREC_SCALING_UNSCALABLE = 2,
};

// A combined image sampler, a sampled image if it is `separate`, or for `TextureKind::Buffer` a uniform texel
// buffer.
typedef struct MaxrecTexture {
  // sizeof(MaxrecTexture)
  uint32_t size;
  // Where to bind it.
  struct MaxrecBinding binding;
  // Where to bind its sampler, if that is apart and the module uses one.
  struct MaxrecBinding sampler;
  // The module filters or gathers, so the sampler matters.
  MaxrecBool sampled;
  // The binding holds the image alone.
  MaxrecBool separate;
  // Which texture and sampler it is.
  struct MaxrecHandle handle;
  // Its length and stride, if it is an array of descriptors.
  struct MaxrecHandleArray array;
  // Its view type.
  MaxrecTextureKind kind;
  // The type of its components.
  MaxrecNumberType number;
  // It is sampled with a depth comparison.
  MaxrecBool compare;
  // It has several samples.
  MaxrecBool multisample;
  // The module turns texels into fractions of its size, so its sampler takes normalized coordinates. In the
  // bindless heap, it does so for the rectangles.
  MaxrecBool rectangle;
  // Unless `MAXREC_NONE`, a SNORM format that the host lacks. Bind a view of signed integers of the same size.
  MaxrecImageFormat snorm;
  // It has no handle: its array is the bindless heap, by the descriptor table's slots, as is that of its samplers.
  MaxrecBool pooled;
  // Whether it may have a higher resolution than the guest's.
  MaxrecScaling scaling;
} MaxrecTexture;

// A storage image, or for `TextureKind::Buffer` a storage texel buffer.
typedef struct MaxrecImage {
  // sizeof(MaxrecImage)
  uint32_t size;
  // Where to bind it.
  struct MaxrecBinding binding;
  // Which texture it is.
  struct MaxrecHandle handle;
  // Its length and stride, if it is an array of descriptors.
  struct MaxrecHandleArray array;
  // Its view type.
  MaxrecTextureKind kind;
  // The type of its components.
  MaxrecNumberType number;
  // The format that the view must have, which may reinterpret the texture. With `MAXREC_NONE`, it has the texture's.
  MaxrecImageFormat format;
  // What the module does to it.
  MaxrecAccess access;
  // It has no handle: its array is the bindless heap, by the descriptor table's slots.
  MaxrecBool pooled;
  // Whether it may have a higher resolution than the guest's.
  MaxrecScaling scaling;
} MaxrecImage;

// A value that changes from draw to draw.
typedef uint32_t MaxrecParameter;
enum {
  // The draw's first vertex, on a host with no draw parameters.
  MAXREC_PARAMETER_BASE_VERTEX = 0,
  // The draw's first instance, on a host with no draw parameters.
  MAXREC_PARAMETER_BASE_INSTANCE = 1,
  // The draw's number within a multi-draw, on a host with no draw parameters.
  MAXREC_PARAMETER_DRAW_INDEX = 2,
  // What the alpha test compares with.
  MAXREC_PARAMETER_ALPHA_REFERENCE = 3,
  // The fixed size of points.
  MAXREC_PARAMETER_POINT_SIZE = 4,
  // What `SR_Y_DIRECTION` reads: 1, or -1 when y is flipped.
  MAXREC_PARAMETER_Y_DIRECTION = 5,
  // The width of the viewport, in the guest's pixels.
  MAXREC_PARAMETER_VIEWPORT_WIDTH = 6,
  // The height of the viewport, in the guest's pixels.
  MAXREC_PARAMETER_VIEWPORT_HEIGHT = 7,
  // The host's pixels to one of the guest's, in the targets that are drawn to.
  MAXREC_PARAMETER_TARGET_SCALE = 8,
  // The host's texels to one of the guest's, in the textures and images that are scaled.
  MAXREC_PARAMETER_TEXTURE_SCALE = 9,
  // One bit for each of the reflection's first 32 textures that is scaled.
  MAXREC_PARAMETER_SCALED_TEXTURES = 10,
  // One bit for each of the reflection's first 32 images that is scaled.
  MAXREC_PARAMETER_SCALED_IMAGES = 11,
  // With `scales_elements`: one bit for each element of the reflection's textures that is scaled, in their order.
  // A texture that is no array has one element, and one of the bindless heap none. These are bits 0 to 31.
  MAXREC_PARAMETER_SCALED_TEXTURE_ELEMENTS0 = 12,
  // Bits 32 to 63 of those.
  MAXREC_PARAMETER_SCALED_TEXTURE_ELEMENTS1 = 13,
  // Bits 64 to 95 of those.
  MAXREC_PARAMETER_SCALED_TEXTURE_ELEMENTS2 = 14,
  // Bits 96 to 127 of those.
  MAXREC_PARAMETER_SCALED_TEXTURE_ELEMENTS3 = 15,
  // The same of the first 32 elements of images.
  MAXREC_PARAMETER_SCALED_IMAGE_ELEMENTS = 16,
};

// How a value reaches a module.
typedef uint32_t MaxrecSupply;
enum {
  // It is written into the module, so each value is another module.
  MAXREC_SUPPLY_BAKED = 0,
  // It is a specialization constant.
  MAXREC_SUPPLY_SPECIALIZED = 1,
  // It is a push constant.
  MAXREC_SUPPLY_PUSHED = 2,
  // It is in a uniform buffer, which has the layout of `Parameters::words`.
  MAXREC_SUPPLY_BUFFERED = 3,
};

// A value that a module needs from its caller.
typedef struct MaxrecSupplied {
  // sizeof(MaxrecSupplied)
  uint32_t size;
  // Which value it is. `maxrec_request_get_parameter` gives its 32 bits.
  MaxrecParameter parameter;
  // How it reaches the module.
  MaxrecSupply supply;
  // Its `SpecId`, or its offset in bytes within the push constants or the buffer.
  uint32_t place;
} MaxrecSupplied;

// How a module may differ from the hardware.
typedef uint32_t MaxrecApproximationKind;
enum {
  // The host decides whether denormals are flushed.
  MAXREC_APPROXIMATION_DENORMALS = 0,
  // The host may round a multiply-add twice.
  MAXREC_APPROXIMATION_UNFUSED_MULTIPLY_ADD = 1,
  // The host may lose the sign of a zero, an infinity or a NaN.
  MAXREC_APPROXIMATION_FLOAT_SPECIALS = 2,
  // The host has fewer than 32 lanes here, so a warp operation sees only those.
  MAXREC_APPROXIMATION_NARROW_WARP = 3,
  // An index into an array of handles is taken to be the same in all lanes.
  MAXREC_APPROXIMATION_UNIFORM_INDEX = 4,
  // The guest does not know the length of an array of handles or pointers, so a usual one is assumed.
  MAXREC_APPROXIMATION_ARRAY_LENGTH = 5,
  // A fragment's position or point coordinate is taken at the pixel's centre, not where it was asked for.
  MAXREC_APPROXIMATION_PIXEL_CENTRE = 6,
  // Lanes of a quad that control has parted from are not turned back on.
  MAXREC_APPROXIMATION_QUAD_LANES = 7,
  // A texture operand has no equal on the host, and is dropped or only approached.
  MAXREC_APPROXIMATION_TEXTURE_OPERAND = 8,
  // A value that the host does not expose reads as a fixed one.
  MAXREC_APPROXIMATION_FIXED_VALUE = 9,
  // A barrier has no equal on the host, and is made stronger or left out.
  MAXREC_APPROXIMATION_BARRIER = 10,
  // No public source gives the instruction's meaning, so the best-supported reading is used.
  MAXREC_APPROXIMATION_UNCONFIRMED_MEANING = 11,
  // The components of one input vector differ in their interpolation, and the host may give them all the same.
  MAXREC_APPROXIMATION_MIXED_INTERPOLATION = 12,
  // Arithmetic on doubles is done in single precision.
  MAXREC_APPROXIMATION_SINGLE_PRECISION = 13,
  // A 64-bit atomic is made of 32-bit accesses, which is right only while no other invocation uses the place.
  MAXREC_APPROXIMATION_SPLIT_ATOMIC = 14,
  // The host has less shared memory than the program asks for, so addresses past its end are clamped.
  MAXREC_APPROXIMATION_SHARED_MEMORY = 15,
  // The host has no equal of an output, which is dropped or only approached.
  MAXREC_APPROXIMATION_DROPPED_OUTPUT = 16,
  // The host needs the format of an image, and the guest does not know it. It is taken to have four words.
  MAXREC_APPROXIMATION_IMAGE_FORMAT = 17,
  // Loops end when `Options::loop_budget` is spent.
  MAXREC_APPROXIMATION_LOOP_BUDGET = 18,
  // A pointer that cannot be traced reaches only the buffers that are bound.
  MAXREC_APPROXIMATION_BOUND_BUFFERS = 19,
  // A stage that links backwards keeps an output that moves the legacy varyings.
  MAXREC_APPROXIMATION_LINKING = 20,
  // The register of an indirect branch may have a value that was not foreseen, which takes the last target.
  MAXREC_APPROXIMATION_BRANCH_TARGETS = 21,
  // `Options::relaxed` lets the driver fuse and simplify floats.
  MAXREC_APPROXIMATION_RELAXED_FLOATS = 22,
  // The host has no fragment interlock, so fragments enter the critical section together.
  MAXREC_APPROXIMATION_INTERLOCK = 23,
  // The host does not promise to round to the nearest.
  MAXREC_APPROXIMATION_ROUNDING = 24,
  // Emulated tessellation drops the primitives that are past `DrawCall::tessellation_bytes`.
  MAXREC_APPROXIMATION_TESSELLATION_ROOM = 25,
  // The host has no coherent memory, so other invocations may see an access late.
  MAXREC_APPROXIMATION_COHERENCE = 26,
  // An input is interpolated near the place that was asked for, and not at it.
  MAXREC_APPROXIMATION_INTERPOLATION = 27,
};

// A place where a module may differ from the hardware.
typedef struct MaxrecApproximation {
  // sizeof(MaxrecApproximation)
  uint32_t size;
  // How it may differ.
  MaxrecApproximationKind kind;
  // The instruction's address, in bytes from the first word after the program header.
  uint32_t address;
  // The features that the host lacks and that no fallback replaces exactly, if they are the cause.
  struct MaxrecFeatures lacking;
} MaxrecApproximation;

// Up to four words that transform feedback writes for each vertex.
typedef struct MaxrecCapture {
  // sizeof(MaxrecCapture)
  uint32_t size;
  // The buffer.
  uint32_t buffer;
  // The geometry stream.
  uint32_t stream;
  // Bytes from one vertex to the next.
  uint32_t stride;
  // Where the words start within a vertex.
  uint32_t offset;
  // The number of words.
  uint32_t words;
  // The address of the first, if they are a whole output. With `MAXREC_NONE`, they are a copy.
  uint32_t output;
  // The location of a copy.
  uint32_t location;
} MaxrecCapture;

// Which program a request is for, and the launch of a compute program.
typedef struct MaxrecProgram {
  // sizeof(MaxrecProgram)
  uint32_t size;
  // The program's stage.
  MaxrecStage stage;
  // Where the program starts in the guest's code region: at its header, or for compute at its first word.
  uint32_t address;
  // For a vertex program in two halves, where the first starts. Otherwise `MAXREC_NONE`.
  uint32_t vertex_a;
  // A geometry request has no program. Its module passes the previous outputs on, and sets the layer and the
  // viewport for a stage that has a `layer_location`.
  MaxrecBool sets_layer;
  // Invocations in a workgroup, along x, y and z.
  uint32_t workgroup_size[3];
  // Bytes of shared memory for each workgroup.
  uint32_t shared_bytes;
  // Bytes of local memory for each invocation.
  uint32_t local_bytes;
} MaxrecProgram;

// How a vertex attribute reaches the host's shader.
typedef uint32_t MaxrecAttributeType;
enum {
  // As floats: the float and normalized formats, and scaled formats that the host has.
  MAXREC_ATTRIBUTE_FLOAT = 0,
  // As signed integers.
  MAXREC_ATTRIBUTE_SIGNED = 1,
  // As unsigned integers.
  MAXREC_ATTRIBUTE_UNSIGNED = 2,
  // As signed integers that the shader must turn into floats.
  MAXREC_ATTRIBUTE_SIGNED_SCALED = 3,
  // As unsigned integers that the shader must turn into floats.
  MAXREC_ATTRIBUTE_UNSIGNED_SCALED = 4,
  // Not at all: it reads as (0, 0, 0, 1).
  MAXREC_ATTRIBUTE_DISABLED = 5,
};

// What transform feedback writes to one buffer.
typedef struct MaxrecFeedback {
  // The geometry stream, below 4.
  uint32_t stream;
  // Bytes from one vertex to the next.
  uint32_t stride;
  // The number of words in use.
  uint32_t word_count;
  // The words of a vertex, each as its attribute's address divided by 4. 0xff leaves one out.
  uint8_t words[128];
} MaxrecFeedback;

// How a draw's vertices form primitives. Each has the hardware's number.
typedef uint32_t MaxrecPrimitiveTopology;
enum {
  // One vertex each.
  MAXREC_TOPOLOGY_POINTS = 0,
  // Two vertices each.
  MAXREC_TOPOLOGY_LINES = 1,
  // A strip of lines whose last vertex leads back to its first.
  MAXREC_TOPOLOGY_LINE_LOOP = 2,
  // Lines that share a vertex.
  MAXREC_TOPOLOGY_LINE_STRIP = 3,
  // Three vertices each.
  MAXREC_TOPOLOGY_TRIANGLES = 4,
  // Triangles that share an edge.
  MAXREC_TOPOLOGY_TRIANGLE_STRIP = 5,
  // Triangles that share the first vertex.
  MAXREC_TOPOLOGY_TRIANGLE_FAN = 6,
  // Four vertices each, which make two triangles.
  MAXREC_TOPOLOGY_QUADS = 7,
  // Quads that share an edge.
  MAXREC_TOPOLOGY_QUAD_STRIP = 8,
  // One convex polygon.
  MAXREC_TOPOLOGY_POLYGON = 9,
  // Four vertices each.
  MAXREC_TOPOLOGY_LINES_ADJACENCY = 10,
  // Lines that share three vertices.
  MAXREC_TOPOLOGY_LINE_STRIP_ADJACENCY = 11,
  // Six vertices each.
  MAXREC_TOPOLOGY_TRIANGLES_ADJACENCY = 12,
  // A strip of triangles, with an adjacent vertex after each of its own.
  MAXREC_TOPOLOGY_TRIANGLE_STRIP_ADJACENCY = 13,
  // Patches, for tessellation.
  MAXREC_TOPOLOGY_PATCHES = 14,
};

// What the bits of a vertex attribute's component stand for.
typedef uint32_t MaxrecVertexNumber;
enum {
  // A float of 32, 16, 11 or 10 bits.
  MAXREC_VERTEX_FLOAT = 0,
  // A fraction from -1 to 1.
  MAXREC_VERTEX_SNORM = 1,
  // A fraction from 0 to 1.
  MAXREC_VERTEX_UNORM = 2,
  // A signed integer.
  MAXREC_VERTEX_SIGNED = 3,
  // An unsigned integer.
  MAXREC_VERTEX_UNSIGNED = 4,
  // A signed integer that is read as a float.
  MAXREC_VERTEX_SIGNED_SCALED = 5,
  // An unsigned integer that is read as a float.
  MAXREC_VERTEX_UNSIGNED_SCALED = 6,
};

// Where a vertex attribute lies, and its format.
typedef struct MaxrecVertexAttribute {
  // The generic attribute that it feeds.
  uint32_t location;
  // The vertex buffer, below 32.
  uint32_t buffer;
  // Bytes from the start of the vertex.
  uint32_t offset;
  // The bits of each component, from the lowest bit of its first byte on. An absent one has 0.
  uint8_t bits[4];
  // What the bits stand for.
  MaxrecVertexNumber number;
  // The first and the third component change places.
  MaxrecBool swaps_red_and_blue;
} MaxrecVertexAttribute;

// The pipeline state that changes a translation. Each stage looks only at the fields that concern it.
//
// A *vertex stage* is any before the rasterizer. Set the fields of the *last* one only in its request.
typedef struct MaxrecPipelineState {
  // sizeof(MaxrecPipelineState)
  uint32_t size;
  // Vertex: the type of each generic attribute.
  MaxrecAttributeType attribute_types[32];
  // Fragment: the type of each colour target.
  MaxrecNumberType target_types[8];
  // Without this, the stage before is taken to write just the varyings that are read.
  MaxrecBool has_previous_outputs;
  // Later stages: the outputs of the stage before. What it does not write of a vertex reads as (0, 0, 0, 1).
  struct MaxrecAttributes previous_outputs;
  // Without this, every output is kept.
  MaxrecBool has_next_inputs;
  // Vertex stages: the inputs of the stage after. Just these are written, as (0, 0, 0, 1) if the program does not.
  struct MaxrecAttributes next_inputs;
  // Geometry: the primitives that arrive.
  MaxrecInputTopology input_topology;
  // Tessellation evaluation: the tessellator's mode.
  struct MaxrecTessellation tessellation;
  // Geometry, or else fragment: quads are drawn as two triangles each, so the primitive's number is halved.
  MaxrecBool quads;
  // Last vertex stage: the size of points is `Parameters::point_size`, whatever the program writes.
  MaxrecBool fixed_point_size;
  // Last vertex stage: the guest's depth runs from -1 to 1, as with `GL_NEGATIVE_ONE_TO_ONE`, and the host's from 0.
  MaxrecBool symmetric_depth;
  // Last vertex stage: the viewport transform is off, so positions are pixels of the parameters' viewport.
  MaxrecBool positions_are_pixels;
  // Last vertex stage: one bit for each clip distance that is enabled. With `MAXREC_NONE`, those that are written are.
  uint32_t clip_distances;
  // The number of buffers of transform feedback in use.
  uint32_t feedback_count;
  // Last vertex stage: up to 4 buffers of transform feedback.
  struct MaxrecFeedback feedback[4];
  // Fragment: depth and stencil tests run first.
  MaxrecBool early_tests;
  // Fragment: the coverage mask that it reads is the one that the early tests leave.
  MaxrecBool post_depth_coverage;
  // Fragment: the program runs for each sample.
  MaxrecBool per_sample;
  // Fragment: conservative depth, as in the layout of `gl_FragDepth`.
  MaxrecDepthPromise depth_promise;
  // Fragment: how the alpha of target 0 must compare with `Parameters::alpha_reference`.
  MaxrecComparison alpha_test;
  // Fragment: alpha to coverage. The alpha of target 0 covers that share of each 2 by 2 pixels.
  MaxrecBool dithered_coverage;
  // Fragment: y counts from the other edge of the parameters' viewport.
  MaxrecBool mirrored_y;
  // Fragment: outputs 0 and 1 are the two sources of target 0.
  MaxrecBool dual_source;
  // Fragment: one bit for each target that takes output 0, as all take `gl_FragColor`. With none, each takes its own.
  uint32_t single_color;
  // All stages: the parameters' scales apply to positions, point sizes, texel coordinates and sizes.
  MaxrecBool scales_resolution;
  // Which textures and images are scaled is told by the parameters that have a bit for each element.
  MaxrecBool scales_elements;
  // Without this, the control stage is taken to write all the per-patch words that are read.
  MaxrecBool has_previous_patch_outputs;
  // Tessellation evaluation: the per-patch outputs of the control stage. Other words read as 0.
  struct MaxrecAttributes previous_patch_outputs;
  // Without this, only the program's own per-patch words are written.
  MaxrecBool has_next_patch_inputs;
  // Tessellation control: the per-patch inputs of the evaluation stage. Those that the program leaves out are 0.
  struct MaxrecAttributes next_patch_inputs;
  // Without this, `primitive_topology` is unknown.
  MaxrecBool has_primitive_topology;
  // Vertex, if stages are emulated: how the draw's vertices form primitives.
  MaxrecPrimitiveTopology primitive_topology;
  // Vertex, if stages are emulated: an index may start a new strip.
  MaxrecBool primitive_restart;
  // Vertex, if stages are emulated: flat outputs come from a primitive's last vertex, and not from its first.
  MaxrecBool last_provoking_vertex;
  // The number of `vertex_attributes` in use.
  uint32_t vertex_attribute_count;
  // Vertex, if stages are emulated: the place and the format of each attribute that is not disabled.
  struct MaxrecVertexAttribute vertex_attributes[32];
  // Fragment: on a back face, the front colours read as the back ones.
  MaxrecBool two_sided_color;
  // Fragment, if points are drawn: one bit for each of the 10 legacy texture coordinates that reads as (s, t, 0, 1)
  // of the point.
  uint32_t point_sprite_coords;
  // Fragment: t of those, and of the point coordinate, rises towards row 0.
  MaxrecBool point_origin_lower_left;
} MaxrecPipelineState;

// A set of the types and kinds that a texture or an image may have.
typedef uint32_t MaxrecTextureClasses;
enum {
  // `TextureKind::D1`.
  MAXREC_CLASS_D1 = 0x1,
  // `TextureKind::D1Array`.
  MAXREC_CLASS_D1_ARRAY = 0x2,
  // `TextureKind::D2`.
  MAXREC_CLASS_D2 = 0x4,
  // `TextureKind::D2Array`.
  MAXREC_CLASS_D2_ARRAY = 0x8,
  // `TextureKind::D3`.
  MAXREC_CLASS_D3 = 0x10,
  // `TextureKind::Cube`.
  MAXREC_CLASS_CUBE = 0x20,
  // `TextureKind::CubeArray`.
  MAXREC_CLASS_CUBE_ARRAY = 0x40,
  // `TextureKind::Buffer`.
  MAXREC_CLASS_BUFFER = 0x80,
  // Those of floats, normalized integers and depths.
  MAXREC_CLASS_FLOAT = 0x10000,
  // Those of signed integers.
  MAXREC_CLASS_SIGNED = 0x20000,
  // Those of unsigned integers.
  MAXREC_CLASS_UNSIGNED = 0x40000,
  // Those with several samples.
  MAXREC_CLASS_MULTISAMPLE = 0x1000000,
  // Those whose coordinates count texels.
  MAXREC_CLASS_RECTANGLE = 0x2000000,
};

// Switches of the translator. One that needs a feature which the profile lacks is an error, unless it says
// otherwise.
typedef struct MaxrecOptions {
  // sizeof(MaxrecOptions)
  uint32_t size;
  // Emulate the denormals, the fused multiply-add and the doubles that the host lacks, instead of reporting them.
  MaxrecBool exact;
  // Replace compilers' idioms and algebraic identities with simpler forms. On by default.
  MaxrecBool folds;
  // Follow pointers and handles back to constant memory. Without it, all take the buffer-device-address and
  // bindless fallbacks. On by default.
  MaxrecBool tracing;
  // Make literals of the words of slot 1 that the guest knows. They then belong to the record.
  MaxrecBool bake_constants;
  // Use the Vulkan memory model, not GLSL's.
  MaxrecBool vulkan_memory_model;
  // Ask that a subgroup comes together again after uniform control flow.
  MaxrecBool uniform_control_flow;
  // Ask that lanes come together again at every merge.
  MaxrecBool maximal_reconvergence;
  // Shared memory starts as zeros. Without the feature, the module clears it.
  MaxrecBool zero_shared_memory;
  // Declare constant buffers as arrays of words, which needs the scalar block layout.
  MaxrecBool scalar_layout;
  // Decorate the position as invariant.
  MaxrecBool invariant_position;
  // Name the module's variables.
  MaxrecBool debug_names;
  // Give each instruction a line, whose number is the address of the Maxwell instruction that it came from.
  MaxrecBool debug_lines;
  // The iterations that all loops of an invocation may run together, or `MAXREC_NONE`.
  uint32_t loop_budget;
  // Lanes in a warp: 32. With 4, 8 or 16, the paths for wide subgroups can be tested on a narrow one.
  uint32_t warp_size;
  // Let the driver fuse and simplify floats as it would the original GLSL's, except for what feeds an
  // invariant position, and leave out the guards of FMZ and of conversions to 32-bit
  // integers. It is reported once, and cannot be combined with `exact`.
  MaxrecBool relaxed;
  // What the bindless heap never holds. A handle that cannot be traced gets no code for those.
  MaxrecTextureClasses absent_textures;
  // Declare one-dimensional textures and images as two-dimensional, for a renderer that makes them one texel
  // high. The reflection then gives the kind to bind.
  MaxrecBool promote_1d;
  // Let a pipeline run its stages before the rasterizer as compute, where the host lacks geometry programs,
  // tessellation, transform feedback or stores in those stages. The renderer must then run all of its steps.
  MaxrecBool emulate_stages;
  // Keep shared memory in a scratch buffer if the host has too little, instead of cutting it off.
  MaxrecBool spill_shared_memory;
} MaxrecOptions;

// Where a module's descriptors and parameters go.
//
// Bindings count up from `set` and `first`, through the classes in the order of the fields. A class that has a
// place of its own starts there, and those after it count on from its end.
typedef struct MaxrecBindings {
  // sizeof(MaxrecBindings)
  uint32_t size;
  // The descriptor set of the constant buffers.
  uint32_t set;
  // The first binding.
  uint32_t first;
  // The constant buffer in slot `n` has binding `first + n`, and the next class starts after the last slot.
  MaxrecBool by_slot;
  // Where storage buffers start.
  struct MaxrecBinding storage_buffers;
  // Where uniform texel buffers start.
  struct MaxrecBinding texel_buffers;
  // Where storage texel buffers start.
  struct MaxrecBinding storage_texel_buffers;
  // Where the other textures start.
  struct MaxrecBinding textures;
  // Where the other images start.
  struct MaxrecBinding images;
  // Where the samplers that are bound apart from their textures start.
  struct MaxrecBinding samplers;
  // Where the library's own buffers start: the parameters, the page table, the descriptor table, then
  // those that passes have asked for.
  struct MaxrecBinding own_buffers;
  // From this set on, each array of textures or images has a set to itself, at binding 0. Or `MAXREC_NONE`.
  uint32_t array_sets;
  // The offset in bytes of the first push constant, a multiple of 4.
  uint32_t first_push_constant;
  // What is added to a parameter's number to give its `SpecId`.
  uint32_t first_specialization;
} MaxrecBindings;

// The lengths of the lists of what to bind, and the push constants.
typedef struct MaxrecResourcesSummary {
  // sizeof(MaxrecResourcesSummary)
  uint32_t size;
  // The number of indices for `maxrec_resources_write`.
  uint32_t write_count;
  // The number of indices for `maxrec_resources_specialization`.
  uint32_t specialization_count;
  // The number of words in the step's range of push constants.
  uint32_t push_constant_count;
  // They are valid until the resources are freed.
  const uint32_t *push_constants;
} MaxrecResourcesSummary;

// What an element of a descriptor must hold: a `MAXREC_CONTENTS_` constant.
typedef uint32_t MaxrecContents;

// One `VkWriteDescriptorSet`.
typedef struct MaxrecWrite {
  // sizeof(MaxrecWrite)
  uint32_t size;
  // Its place.
  struct MaxrecBinding binding;
  // The element of the descriptor's array, or 0.
  uint32_t element;
  // Its `VkDescriptorType`.
  uint32_t kind;
  // What it is for.
  MaxrecResourceKind resource;
  // The position of the program whose guest it comes from.
  uint32_t program;
  // What it must hold, which says which of the next fields count.
  MaxrecContents contents;
  uint32_t slot;
  uint32_t handle;
  struct MaxrecAddress address;
  uint32_t bytes;
  // Always 0.
  uint32_t reserved;
  // They are valid until the resources are freed.
  const uint32_t *words;
} MaxrecWrite;

// The value of a specialization constant.
typedef struct MaxrecSpecialization {
  // sizeof(MaxrecSpecialization)
  uint32_t size;
  // The module's stage.
  MaxrecStage stage;
  // Its `SpecId`.
  uint32_t id;
  // Its 32 bits.
  uint32_t value;
} MaxrecSpecialization;

// The address of an attribute component, in bytes.
typedef uint32_t MaxrecAttributeAddress;
enum {
  // The primitive's number.
  MAXREC_ADDRESS_PRIMITIVE_ID = 0x60,
  // The layer that is drawn to.
  MAXREC_ADDRESS_LAYER = 0x64,
  // The viewport that is drawn to.
  MAXREC_ADDRESS_VIEWPORT_INDEX = 0x68,
  // The size of a point.
  MAXREC_ADDRESS_POINT_SIZE = 0x6c,
  // The four components of the position; the fragment coordinate in a fragment program.
  MAXREC_ADDRESS_POSITION = 0x70,
  // The first of 32 generic vectors. Vector `n` is SPIR-V location `n`.
  MAXREC_ADDRESS_GENERIC = 0x80,
  // The address after the last generic vector.
  MAXREC_ADDRESS_GENERIC_END = 0x280,
  // The front diffuse and specular colours, then the back ones. Vulkan has none, nor fog and texture coordinates.
  MAXREC_ADDRESS_COLORS = 0x280,
  // The first of 8 clip distances.
  MAXREC_ADDRESS_CLIP_DISTANCE = 0x2c0,
  // The two coordinates within a point.
  MAXREC_ADDRESS_POINT_COORD = 0x2e0,
  // The fog coordinate.
  MAXREC_ADDRESS_FOG = 0x2e8,
  // The tessellation coordinates u and v.
  MAXREC_ADDRESS_TESS_COORD = 0x2f0,
  // The instance's number, without the base instance.
  MAXREC_ADDRESS_INSTANCE_ID = 0x2f8,
  // The vertex's number, with the base vertex.
  MAXREC_ADDRESS_VERTEX_ID = 0x2fc,
  // The first of 10 vectors of texture coordinates.
  MAXREC_ADDRESS_TEXTURE_COORDS = 0x300,
  // One bit for each viewport that is drawn to.
  MAXREC_ADDRESS_VIEWPORT_MASK = 0x3a0,
  // All ones on a front face, else zero.
  MAXREC_ADDRESS_FRONT_FACING = 0x3fc,
  // The size of the attribute space, and of the per-patch space.
  MAXREC_ADDRESS_END = 0x400,
  // In the per-patch space: the four outer tessellation levels.
  MAXREC_ADDRESS_PATCH_OUTER = 0x0,
  // In the per-patch space: the two inner tessellation levels.
  MAXREC_ADDRESS_PATCH_INNER = 0x10,
  // In the per-patch space: the first word of a program's own data.
  MAXREC_ADDRESS_PATCH_GENERIC = 0x18,
};

// The guest's own draw or dispatch.
#define MAXREC_ACTION_GUEST 0

// `vkCmdDispatch`, with `counts` workgroups.
#define MAXREC_ACTION_DISPATCH 1

// `vkCmdDraw`, with `counts[0]` vertices and one instance.
#define MAXREC_ACTION_DRAW 2

// The same for each layer of the targets, on a view of that layer alone, and with its number as the first instance.
#define MAXREC_ACTION_DRAW_EACH_LAYER 3

// uam, with the bindings that deko3d's layout gives.
#define MAXREC_GLSL_UAM 0

// OpenGL 4.5, with the reflection's bindings.
#define MAXREC_GLSL_OPENGL 1

// Vulkan's GLSL, with the reflection's sets and bindings.
#define MAXREC_GLSL_VULKAN 2

// uam, with the bindings that NVN's layout gives.
#define MAXREC_GLSL_UAM_NVN 3

// An argument, the request, the profile or an answer of the guest is null or impossible.
#define MAXREC_ERROR_ARGUMENT 1

// A text is not JSON of the expected shape or version.
#define MAXREC_ERROR_JSON 2

// The guest's program is malformed.
#define MAXREC_ERROR_PROGRAM 3

// The program is valid, but maxrec cannot translate it.
#define MAXREC_ERROR_UNSUPPORTED 4

// The program needs something that the profile lacks.
#define MAXREC_ERROR_HOST 5

// The program is past a limit.
#define MAXREC_ERROR_LIMIT 6

// A bug in maxrec.
#define MAXREC_ERROR_BUG 7

// A file cannot be read or written, or is damaged.
#define MAXREC_ERROR_FILE 8

// Each stage is told the outputs of the one before.
#define MAXREC_LINKING_FORWARD 0

// Each stage is told the inputs of the one after, and computes nothing else.
#define MAXREC_LINKING_BACKWARD 1

// Each request is translated as it is, and no stage is added.
#define MAXREC_LINKING_AS_GIVEN 2

// The guest's draw, with the guest's fixed-function state.
#define MAXREC_STEP_DRAW 0

// The guest's dispatch.
#define MAXREC_STEP_DISPATCH 1

// A dispatch that does the work of a stage before the rasterizer.
#define MAXREC_STEP_EMULATED_STAGE 2

// A draw of what those have made: a list of the step's `primitives`, with no vertex input, indices or transform feedback.
#define MAXREC_STEP_EMULATED_DRAW 3

// A slot of constant memory.
#define MAXREC_RESOURCE_CONSTANT_BUFFER 0

// Global memory.
#define MAXREC_RESOURCE_STORAGE_BUFFER 1

// A texture, with its sampler unless that is separate.
#define MAXREC_RESOURCE_TEXTURE 2

// The separate sampler of a texture.
#define MAXREC_RESOURCE_SAMPLER 3

// A storage image.
#define MAXREC_RESOURCE_IMAGE 4

// The parameters that are supplied in a buffer.
#define MAXREC_RESOURCE_PARAMETERS 5

// The page table.
#define MAXREC_RESOURCE_PAGE_TABLE 6

// The descriptor table.
#define MAXREC_RESOURCE_DESCRIPTOR_TABLE 7

// The guest's constant buffer in `slot`, with at least `bytes`.
#define MAXREC_CONTENTS_CONSTANTS 0

// The guest's memory from `address` on: `bytes` of it, or with `MAXREC_NONE` up to the end of the mapping.
#define MAXREC_CONTENTS_MEMORY 1

// The texture, the sampler or both that `handle` names, or a dummy if they do not suit.
#define MAXREC_CONTENTS_HANDLE 2

// All elements at once: the bindless heap's textures or images that suit, or the guest's samplers.
#define MAXREC_CONTENTS_HEAP 3

// A buffer with the `bytes` at `words`.
#define MAXREC_CONTENTS_WORDS 4

// The renderer's page table or descriptor table.
#define MAXREC_CONTENTS_OWN 5

// A buffer of at least `bytes`, with any contents. All steps of one draw must get the same.
#define MAXREC_CONTENTS_SCRATCH 6

// A buffer of four words: the bytes that each buffer of transform feedback holds.
#define MAXREC_CONTENTS_FEEDBACK_COUNTERS 7

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes an empty cache that has no store.
struct MaxrecError *maxrec_cache_new(const struct MaxrecProfile *profile, struct MaxrecCache **result);

// Makes a cache with a store, which is made if there is no file. Paths are UTF-8. It is empty until it is warmed up.
struct MaxrecError *maxrec_cache_open(const char *path,
                                      const struct MaxrecProfile *profile,
                                      struct MaxrecCache **result);

// Translates all that the store holds for this host, on all cores.
struct MaxrecError *maxrec_cache_warm_up(const struct MaxrecCache *cache, struct MaxrecLoaded *result);

// Takes in another store, which may come from any host.
struct MaxrecError *maxrec_cache_merge(const struct MaxrecCache *cache, const char *path, struct MaxrecLoaded *result);

// Takes in a cache of yuzu or Ryujinx. Its requests get the options, bindings, extras, limits, resolution scale and
// supplies of `model`.
struct MaxrecError *maxrec_cache_import(const struct MaxrecCache *cache,
                                        const char *path,
                                        MaxrecLinking linking,
                                        const struct MaxrecRequest *model,
                                        struct MaxrecLoaded *result);

// As `maxrec_pipeline_translate`, but translates only the stages that the cache has not met in this state.
struct MaxrecError *maxrec_cache_pipeline(const struct MaxrecCache *cache,
                                          struct MaxrecTranslator *translator,
                                          const struct MaxrecPrograms *programs,
                                          MaxrecLinking linking,
                                          struct MaxrecPipeline **result);

// Gives the pipeline that holds for some programs if it is in memory, and else NULL. Nothing is translated.
struct MaxrecError *maxrec_cache_find(const struct MaxrecCache *cache,
                                      const struct MaxrecPrograms *programs,
                                      MaxrecLinking linking,
                                      struct MaxrecPipeline **result);

// Shows `visit` every pipeline in memory. `maxrec_pipeline_clone` keeps one beyond the call.
struct MaxrecError *maxrec_cache_for_each(const struct MaxrecCache *cache,
                                          void (*visit)(void *context, const struct MaxrecPipeline *pipeline),
                                          void *context);

// Writes what is new to the store, and waits for the disk. After a failure, the next call tries again.
struct MaxrecError *maxrec_cache_commit(const struct MaxrecCache *cache);

// Frees a cache, after it has tried to commit. Its pipelines stay valid.
void maxrec_cache_free(struct MaxrecCache *cache);

// Gives the values of a draw from the 3D class's registers. `first` is its first index if it is indexed, and otherwise its
// first vertex.
struct MaxrecError *maxrec_engine_draw_call(const struct MaxrecEngine *engine,
                                            uint32_t first,
                                            uint32_t count,
                                            uint32_t instances,
                                            bool is_indexed,
                                            struct MaxrecDrawCall *result);

// As `maxrec_pipeline_resources`, with the buffers of emulation, and also gives what to run. Pass `draw` for a graphics
// pipeline, or the three counts of `groups` for a compute pipeline, and NULL for the other.
struct MaxrecError *maxrec_pipeline_command(const struct MaxrecPipeline *pipeline,
                                            uint32_t step,
                                            const struct MaxrecPrograms *programs,
                                            const struct MaxrecDrawCall *draw,
                                            const uint32_t *groups,
                                            bool (*is_scaled)(void *context, uint32_t handle),
                                            void *context,
                                            struct MaxrecAction *action,
                                            struct MaxrecResources **result);

// Writes one program as GLSL. With `addresses`, each statement gets a comment with its Maxwell address. `reflection` and
// `record` may be NULL; the caller frees those that it asks for.
struct MaxrecError *maxrec_decompile(struct MaxrecTranslator *translator,
                                     const struct MaxrecRequest *request,
                                     const struct MaxrecGuest *guest,
                                     const struct MaxrecProfile *profile,
                                     MaxrecGlslTarget target,
                                     bool addresses,
                                     struct MaxrecReflection **reflection,
                                     struct MaxrecRecord **record,
                                     struct MaxrecText **result);

// Decodes the 8 words of a texture header.
struct MaxrecError *maxrec_texture_header_decode(const uint32_t *words, struct MaxrecTextureHeader *result);

// Decodes the 8 words of a sampler.
struct MaxrecError *maxrec_sampler_decode(const uint32_t *words, struct MaxrecSamplerDescriptor *result);

// Decodes the 64 words of a launch descriptor.
struct MaxrecError *maxrec_launch_decode(const uint32_t *words, struct MaxrecLaunchDescriptor *result);

// Makes bindings in which no slot has a buffer.
struct MaxrecError *maxrec_constant_bindings_new(struct MaxrecConstantBindings **result);

// Follows a method of the 3D class, whose argument is in its register already. Most are passed over.
struct MaxrecError *maxrec_constant_bindings_follow(struct MaxrecConstantBindings *bindings,
                                                    uint32_t method,
                                                    const uint32_t *registers,
                                                    uint32_t register_count);

// Binds a buffer, or with no bytes unbinds it. A group or a slot that does not exist is passed over.
struct MaxrecError *maxrec_constant_bindings_set(struct MaxrecConstantBindings *bindings,
                                                 uint32_t group,
                                                 uint8_t slot,
                                                 uint64_t address,
                                                 uint32_t bytes);

// Frees bindings.
void maxrec_constant_bindings_free(struct MaxrecConstantBindings *bindings);

// Frees an error and its message.
void maxrec_error_free(struct MaxrecError *error);

// Asks a `VkPhysicalDevice` of a `VkInstance` for all that modules could use. `get_instance_proc_addr` points to
// `vkGetInstanceProcAddr` itself, and `api_version` is that of the instance's `VkApplicationInfo`.
struct MaxrecError *maxrec_host_query(void (*get_instance_proc_addr)(void),
                                      void *instance,
                                      uint32_t api_version,
                                      void *physical_device,
                                      struct MaxrecHost **result);

// Lets modules use no more than a profile allows, and enables no more than that. The subgroup size stays.
struct MaxrecError *maxrec_host_narrow(struct MaxrecHost *host, const struct MaxrecProfile *wanted);

// Gives the profile to translate for.
struct MaxrecError *maxrec_host_profile(const struct MaxrecHost *host, struct MaxrecProfile *result);

// Gives the limits that a pipeline must keep to.
struct MaxrecError *maxrec_host_limits(const struct MaxrecHost *host, struct MaxrecDeviceLimits *result);

// Gives what a stage must state as its `requiredSubgroupSize`, or `MAXREC_NONE`.
struct MaxrecError *maxrec_host_required_subgroup_size(const struct MaxrecHost *host,
                                                       MaxrecStage stage,
                                                       uint32_t *result);

// Adds the profile's features and extensions to a `VkDeviceCreateInfo`. A feature is set in a structure of its chain that
// has it, so those must not be constant. It then points into the host, until that is freed.
struct MaxrecError *maxrec_host_enable(struct MaxrecHost *host,
                                       void *device_create_info);

// Frees a host.
void maxrec_host_free(struct MaxrecHost *host);

// Fails with `MAXREC_ERROR_HOST` if a pipeline is past a limit of a device.
struct MaxrecError *maxrec_pipeline_check(const struct MaxrecPipeline *pipeline,
                                          const struct MaxrecDeviceLimits *limits);

// Gives the slot from which bound texture instructions read their handles.
struct MaxrecError *maxrec_layout_handle_slot(MaxrecLayout layout, uint32_t *result);

// Gives the slot of the application's uniform buffer 0.
struct MaxrecError *maxrec_layout_first_uniform_slot(MaxrecLayout layout, uint32_t *result);

// Gives the draw parameter that a word holds, or `MAXREC_NONE`.
struct MaxrecError *maxrec_layout_draw_parameter(MaxrecLayout layout,
                                                 struct MaxrecConstantWord word,
                                                 MaxrecDrawParameter *result);

// Gives where the address of a stage's storage buffer is. Past the last buffer, the slot is `MAXREC_NONE`.
struct MaxrecError *maxrec_layout_buffer_pointer(MaxrecLayout layout,
                                                 MaxrecStage stage,
                                                 uint32_t index,
                                                 struct MaxrecConstantWord *result);

// Translates and links one compute program, or graphics programs in the order of their stages. Stages whose requests
// have the same first binding count on from each other.
struct MaxrecError *maxrec_pipeline_translate(struct MaxrecTranslator *translator,
                                              const struct MaxrecPrograms *programs,
                                              MaxrecLinking linking,
                                              const struct MaxrecProfile *profile,
                                              struct MaxrecPipeline **result);

// Translates again from the JSON of a pipeline's record, for any host.
struct MaxrecError *maxrec_pipeline_replay(struct MaxrecTranslator *translator,
                                           const char *json,
                                           size_t length,
                                           const struct MaxrecProfile *profile,
                                           struct MaxrecPipeline **result);

// Writes a pipeline's record.
struct MaxrecError *maxrec_pipeline_record_to_json(const struct MaxrecPipeline *pipeline, struct MaxrecText **result);

// Gives whether translating and linking some programs now would give this pipeline.
struct MaxrecError *maxrec_pipeline_holds(const struct MaxrecPipeline *pipeline,
                                          const struct MaxrecPrograms *programs,
                                          const struct MaxrecProfile *profile,
                                          bool *result);

// Gives the summary.
struct MaxrecError *maxrec_pipeline_summary(const struct MaxrecPipeline *pipeline,
                                            struct MaxrecPipelineSummary *result);

// Gives one of the host's pipelines.
struct MaxrecError *maxrec_pipeline_step(const struct MaxrecPipeline *pipeline,
                                         uint32_t step,
                                         struct MaxrecStep *result);

// Gives a copy of one of a step's modules, which are in the order of their stages.
struct MaxrecError *maxrec_pipeline_module(const struct MaxrecPipeline *pipeline,
                                           uint32_t step,
                                           uint32_t index,
                                           struct MaxrecTranslation **result);

// Gives the digest of a module's words.
struct MaxrecError *maxrec_pipeline_module_digest(const struct MaxrecPipeline *pipeline,
                                                  uint32_t step,
                                                  uint32_t index,
                                                  struct MaxrecDigest *result);

// Gives one of a step's descriptors. Sets and bindings rise with the index.
struct MaxrecError *maxrec_pipeline_descriptor(const struct MaxrecPipeline *pipeline,
                                               uint32_t step,
                                               uint32_t index,
                                               struct MaxrecDescriptor *result);

// Gives another reference to a pipeline, which is freed on its own.
struct MaxrecError *maxrec_pipeline_clone(const struct MaxrecPipeline *pipeline, struct MaxrecPipeline **result);

// Frees a reference to a pipeline.
void maxrec_pipeline_free(struct MaxrecPipeline *pipeline);

// Gives the preset `desktop`, `mobile`, `moltenvk`, `minimal`, `portable` or `webgpu`.
struct MaxrecError *maxrec_profile_preset(const char *name, struct MaxrecProfile *result);

// Reads a profile.
struct MaxrecError *maxrec_profile_from_json(const char *json, size_t length, struct MaxrecProfile *result);

// Writes a profile.
struct MaxrecError *maxrec_profile_to_json(const struct MaxrecProfile *profile, struct MaxrecText **result);

// Whether a set holds a feature.
bool maxrec_features_has(struct MaxrecFeatures features, MaxrecFeature feature);

// The same set, with or without a feature.
struct MaxrecFeatures maxrec_features_with(struct MaxrecFeatures features, MaxrecFeature feature, bool enabled);

// Gives the programs that the 3D class's registers enable, in the order of their stages.
struct MaxrecError *maxrec_programs_of_draw(const struct MaxrecEngine *engine,
                                            const struct MaxrecConstantBindings *bindings,
                                            struct MaxrecPrograms **result);

// Gives the program that the 64 words of a launch descriptor start, under the compute class's registers.
struct MaxrecError *maxrec_programs_of_dispatch(const struct MaxrecEngine *engine,
                                                const uint32_t *descriptor,
                                                struct MaxrecPrograms **result);

// Makes an empty list, for a renderer that has guests of its own.
struct MaxrecError *maxrec_programs_new(struct MaxrecPrograms **result);

// Adds a copy of a request and of a guest, whose context must stay valid as long as the list.
struct MaxrecError *maxrec_programs_add(struct MaxrecPrograms *programs,
                                        const struct MaxrecRequest *request,
                                        const struct MaxrecGuest *guest);

// Gives the number of programs.
struct MaxrecError *maxrec_programs_count(const struct MaxrecPrograms *programs, uint32_t *result);

// Gives a copy of a program's request.
struct MaxrecError *maxrec_programs_get_request(const struct MaxrecPrograms *programs,
                                                uint32_t index,
                                                struct MaxrecRequest **result);

// Replaces a program's request.
struct MaxrecError *maxrec_programs_set_request(struct MaxrecPrograms *programs,
                                                uint32_t index,
                                                const struct MaxrecRequest *request);

// Gives the constant buffer that an engine's program has in a slot. One that is not bound has no bytes.
struct MaxrecError *maxrec_programs_constant_buffer(const struct MaxrecPrograms *programs,
                                                    uint32_t index,
                                                    uint8_t slot,
                                                    struct MaxrecBufferRange *result);

// Gives the texture that the value of a handle names for an engine's program. If there is none, its extent is 0.
struct MaxrecError *maxrec_programs_texture_header(const struct MaxrecPrograms *programs,
                                                   uint32_t index,
                                                   uint32_t handle,
                                                   struct MaxrecTextureHeader *result);

// Gives the sampler that the value of a handle names for an engine's program. If there is none, `max_anisotropy` is 0.
struct MaxrecError *maxrec_programs_sampler(const struct MaxrecPrograms *programs,
                                            uint32_t index,
                                            uint32_t handle,
                                            struct MaxrecSamplerDescriptor *result);

// Frees a list of programs.
void maxrec_programs_free(struct MaxrecPrograms *programs);

// Gives whether translating now would give the same as it did then.
struct MaxrecError *maxrec_record_holds(const struct MaxrecRecord *record,
                                        const struct MaxrecRequest *request,
                                        const struct MaxrecGuest *guest,
                                        const struct MaxrecProfile *profile,
                                        bool *result);

// As `maxrec_record_holds`, for a caller who knows that the code has not changed.
struct MaxrecError *maxrec_record_holds_for_same_code(const struct MaxrecRecord *record,
                                                      const struct MaxrecRequest *request,
                                                      const struct MaxrecGuest *guest,
                                                      const struct MaxrecProfile *profile,
                                                      bool *result);

// Gives whether two records are equal, and so their translations.
struct MaxrecError *maxrec_record_equal(const struct MaxrecRecord *record,
                                        const struct MaxrecRecord *other,
                                        bool *result);

// Gives a hash for tables in memory. It may differ between releases and machines, and does not replace equality.
struct MaxrecError *maxrec_record_hash(const struct MaxrecRecord *record, uint64_t *result);

// Gives the output version that made a record. A stored module is stale if `maxrec_output_version` differs.
struct MaxrecError *maxrec_record_output_version(const struct MaxrecRecord *record, uint32_t *result);

// Copies a record, so that it outlives its translation.
struct MaxrecError *maxrec_record_clone(const struct MaxrecRecord *record, struct MaxrecRecord **result);

// Reads a record.
struct MaxrecError *maxrec_record_from_json(const char *json, size_t length, struct MaxrecRecord **result);

// Writes a record.
struct MaxrecError *maxrec_record_to_json(const struct MaxrecRecord *record, struct MaxrecText **result);

// Frees a record that was copied or read. That of a translation is freed with it.
void maxrec_record_free(struct MaxrecRecord *record);

// Gives the summary.
struct MaxrecError *maxrec_reflection_summary(const struct MaxrecReflection *reflection, struct MaxrecSummary *result);

// Gives what the module exchanges with its neighbours.
struct MaxrecError *maxrec_reflection_interface(const struct MaxrecReflection *reflection,
                                                struct MaxrecInterface *result);

// Gives how the module is run.
struct MaxrecError *maxrec_reflection_execution(const struct MaxrecReflection *reflection,
                                                struct MaxrecExecution *result);

// Gives a uniform buffer to bind. Slots rise with the index.
struct MaxrecError *maxrec_reflection_constant_buffer(const struct MaxrecReflection *reflection,
                                                      uint32_t index,
                                                      struct MaxrecConstantBuffer *result);

// Gives a storage buffer to bind.
struct MaxrecError *maxrec_reflection_storage_buffer(const struct MaxrecReflection *reflection,
                                                     uint32_t index,
                                                     struct MaxrecStorageBuffer *result);

// Gives a texture to bind.
struct MaxrecError *maxrec_reflection_texture(const struct MaxrecReflection *reflection,
                                              uint32_t index,
                                              struct MaxrecTexture *result);

// Gives a storage image to bind.
struct MaxrecError *maxrec_reflection_image(const struct MaxrecReflection *reflection,
                                            uint32_t index,
                                            struct MaxrecImage *result);

// Gives a value that the caller must supply.
struct MaxrecError *maxrec_reflection_parameter(const struct MaxrecReflection *reflection,
                                                uint32_t index,
                                                struct MaxrecSupplied *result);

// Gives a place where the module may differ from the hardware.
struct MaxrecError *maxrec_reflection_approximation(const struct MaxrecReflection *reflection,
                                                    uint32_t index,
                                                    struct MaxrecApproximation *result);

// Gives such a place as a sentence for a log.
struct MaxrecError *maxrec_reflection_approximation_text(const struct MaxrecReflection *reflection,
                                                         uint32_t index,
                                                         struct MaxrecText **result);

// Gives an output that transform feedback captures.
struct MaxrecError *maxrec_reflection_capture(const struct MaxrecReflection *reflection,
                                              uint32_t index,
                                              struct MaxrecCapture *result);

// Copies a reflection, so that it outlives its translation.
struct MaxrecError *maxrec_reflection_clone(const struct MaxrecReflection *reflection,
                                            struct MaxrecReflection **result);

// Reads a reflection.
struct MaxrecError *maxrec_reflection_from_json(const char *json, size_t length, struct MaxrecReflection **result);

// Writes a reflection.
struct MaxrecError *maxrec_reflection_to_json(const struct MaxrecReflection *reflection, struct MaxrecText **result);

// Frees a reflection that was copied or read. That of a translation is freed with it.
void maxrec_reflection_free(struct MaxrecReflection *reflection);

// Makes a request for the program at address 0, with defaults for all else.
struct MaxrecError *maxrec_request_new(MaxrecStage stage, struct MaxrecRequest **result);

// Copies a request, as for another thread.
struct MaxrecError *maxrec_request_clone(const struct MaxrecRequest *request, struct MaxrecRequest **result);

// Makes a request from `{"version": 1, "request": {...}}`, which can also hold extras and limits.
struct MaxrecError *maxrec_request_from_json(const char *json, size_t length, struct MaxrecRequest **result);

// Writes a request.
struct MaxrecError *maxrec_request_to_json(const struct MaxrecRequest *request, struct MaxrecText **result);

// Frees a request.
void maxrec_request_free(struct MaxrecRequest *request);

// Gives the stage, the addresses and the launch.
struct MaxrecError *maxrec_request_get_program(const struct MaxrecRequest *request, struct MaxrecProgram *result);

// Sets the stage, the addresses and the launch.
struct MaxrecError *maxrec_request_set_program(struct MaxrecRequest *request, const struct MaxrecProgram *program);

// Gives the pipeline state.
struct MaxrecError *maxrec_request_get_state(const struct MaxrecRequest *request, struct MaxrecPipelineState *result);

// Sets the pipeline state.
struct MaxrecError *maxrec_request_set_state(struct MaxrecRequest *request, const struct MaxrecPipelineState *state);

// Gives the translator's switches.
struct MaxrecError *maxrec_request_get_options(const struct MaxrecRequest *request, struct MaxrecOptions *result);

// Sets the translator's switches.
struct MaxrecError *maxrec_request_set_options(struct MaxrecRequest *request, const struct MaxrecOptions *options);

// Gives the places of descriptors and parameters.
struct MaxrecError *maxrec_request_get_bindings(const struct MaxrecRequest *request, struct MaxrecBindings *result);

// Sets the places of descriptors and parameters.
struct MaxrecError *maxrec_request_set_bindings(struct MaxrecRequest *request, const struct MaxrecBindings *bindings);

// Gives the 32 bits of a parameter.
struct MaxrecError *maxrec_request_get_parameter(const struct MaxrecRequest *request,
                                                 MaxrecParameter parameter,
                                                 uint32_t *result);

// Sets the 32 bits of a parameter, and how it reaches a module. Draw numbers and masks are integers, the rest floats.
struct MaxrecError *maxrec_request_set_parameter(struct MaxrecRequest *request,
                                                 MaxrecParameter parameter,
                                                 MaxrecSupply supply,
                                                 uint32_t bits);

// As `maxrec_request_set_parameter`, with the bits of a float.
struct MaxrecError *maxrec_request_set_float_parameter(struct MaxrecRequest *request,
                                                       MaxrecParameter parameter,
                                                       MaxrecSupply supply,
                                                       float value);

// Computes a handle from the words that `read` gives. `offset` is 0, or an element's index times its array's stride.
struct MaxrecError *maxrec_handle_evaluate(const struct MaxrecHandle *handle,
                                           uint32_t offset,
                                           uint32_t (*read)(void *context, struct MaxrecConstantWord word),
                                           void *context,
                                           uint32_t *result);

// Gives what to bind for a step, for the programs as they stand now. `is_scaled` says whether the texture that the value
// of a handle names has a raised resolution. It may be NULL if none has.
struct MaxrecError *maxrec_pipeline_resources(const struct MaxrecPipeline *pipeline,
                                              uint32_t step,
                                              const struct MaxrecPrograms *programs,
                                              bool (*is_scaled)(void *context, uint32_t handle),
                                              void *context,
                                              struct MaxrecResources **result);

// Gives the summary.
struct MaxrecError *maxrec_resources_summary(const struct MaxrecResources *resources,
                                             struct MaxrecResourcesSummary *result);

// Gives what one element of a descriptor must hold.
struct MaxrecError *maxrec_resources_write(const struct MaxrecResources *resources,
                                           uint32_t index,
                                           struct MaxrecWrite *result);

// Gives a constant with which the Vulkan pipeline must have been created.
struct MaxrecError *maxrec_resources_specialization(const struct MaxrecResources *resources,
                                                    uint32_t index,
                                                    struct MaxrecSpecialization *result);

// Frees what was to be bound.
void maxrec_resources_free(struct MaxrecResources *resources);

// Makes a table in which nothing is mapped.
struct MaxrecError *maxrec_page_table_new(struct MaxrecPageTable **result);

// Maps the page that holds `address` to memory whose device address is a multiple of 16. With 0, unmaps it.
struct MaxrecError *maxrec_page_table_map(struct MaxrecPageTable *table, uint64_t address, uint64_t device_address);

// Gives what the buffer must hold. The words are valid until the table is changed or freed.
struct MaxrecError *maxrec_page_table_words(const struct MaxrecPageTable *table,
                                            const uint32_t **words,
                                            size_t *word_count);

// Frees a table.
void maxrec_page_table_free(struct MaxrecPageTable *table);

// Gives the word of the descriptor table (`directory`) for a texture that is bound at `slot` of each array of the
// bindless heap (`pooled`) that suits it.
struct MaxrecError *maxrec_directory_entry(uint32_t slot,
                                           const struct MaxrecTextureInfo *info,
                                           bool is_scaled,
                                           uint32_t *result);

// Frees a text.
void maxrec_text_free(struct MaxrecText *text);

// A number that rises whenever the same record could give another module or another reflection.
uint32_t maxrec_output_version(void);

// Makes a translator. Keep one for each thread.
struct MaxrecError *maxrec_translator_new(struct MaxrecTranslator **result);

// Frees a translator. Its translations stay valid.
void maxrec_translator_free(struct MaxrecTranslator *translator);

// Translates one program. After an error, the translator can be used again.
struct MaxrecError *maxrec_translate(struct MaxrecTranslator *translator,
                                     const struct MaxrecRequest *request,
                                     const struct MaxrecGuest *guest,
                                     const struct MaxrecProfile *profile,
                                     struct MaxrecTranslation **result);

// Translates again from a record alone. Under the same output version, the result is the same.
struct MaxrecError *maxrec_replay(struct MaxrecTranslator *translator,
                                  const struct MaxrecRecord *record,
                                  struct MaxrecTranslation **result);

// As `maxrec_replay`, for any host.
struct MaxrecError *maxrec_replay_for(struct MaxrecTranslator *translator,
                                      const struct MaxrecRecord *record,
                                      const struct MaxrecProfile *profile,
                                      struct MaxrecTranslation **result);

// Frees a translation, with its words, its reflection and its record.
void maxrec_translation_free(struct MaxrecTranslation *translation);

// Whether a set holds a component.
bool maxrec_attributes_contain(struct MaxrecAttributes set, MaxrecAttributeAddress address);

// Reads the argument of the 3D engine's method 0x320. The domain is `MAXREC_NONE` if a field is reserved.
struct MaxrecTessellation maxrec_tessellation_from_method(uint32_t word);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MAXREC_H */
