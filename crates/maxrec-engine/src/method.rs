//! The methods that bear on a translation, by their offsets in bytes. A method's register has the index `offset / 4`.
//!
//! Each comment gives the name in open-gpu-doc's `clb197.h`. The compute class has the pools, the program region and
//! the slot of handles at the same offsets.

/// `SET_API_MANDATED_EARLY_Z`.
pub const EARLY_Z: u32 = 0x210;
/// `SET_TESSELLATION_PARAMETERS`.
pub const TESSELLATION: u32 = 0x320;
/// `SET_STREAM_OUT_BUFFER_ENABLE`. Its address and its size follow, and each buffer has 32 bytes.
pub const FEEDBACK_BUFFER: u32 = 0x380;
/// `SET_STREAM_OUT_CONTROL_STREAM`. Its count of components and its stride follow, and each buffer has 16 bytes.
pub const FEEDBACK_CONTROL: u32 = 0x700;
/// `SET_STREAM_OUTPUT`.
pub const FEEDBACK_ENABLE: u32 = 0x744;
/// `SET_HYBRID_ANTI_ALIAS_CONTROL`.
pub const HYBRID_ANTI_ALIAS: u32 = 0x754;
/// `SET_COLOR_TARGET_FORMAT`. Each target has 64 bytes.
pub const TARGET_FORMAT: u32 = 0x810;
/// `SET_VIEWPORT_SCALE_X`. That of y follows.
pub const VIEWPORT_SCALE: u32 = 0xa00;
/// `SET_VIEWPORT_Z_CLIP`.
pub const Z_CLIP_RANGE: u32 = 0xd7c;
/// `SET_PATCH`.
pub const PATCH: u32 = 0xdcc;
/// `SET_POST_Z_PS_IMASK`.
pub const POST_DEPTH_COVERAGE: u32 = 0xf1c;
/// `SET_CT_MRT_ENABLE`.
pub const MRT_ENABLE: u32 = 0xfac;
/// `SET_SURFACE_CLIP_HORIZONTAL`. The vertical one follows.
pub const SURFACE_CLIP: u32 = 0xff4;
/// `SET_VERTEX_ATTRIBUTE_A`. Each attribute has 4 bytes.
pub const VERTEX_ATTRIBUTE: u32 = 0x1160;
/// `SET_CT_SELECT`.
pub const TARGET_SELECT: u32 = 0x121c;
/// `SET_SAMPLER_BINDING`.
pub const SAMPLER_BINDING: u32 = 0x1234;
/// `SET_POST_VTG_SHADER_ATTRIBUTE_SKIP_MASK`. It has 8 words.
pub const PASSTHROUGH_SKIP_MASK: u32 = 0x1240;
/// `SET_ALPHA_TO_COVERAGE_DITHER_CONTROL`.
pub const ALPHA_DITHER: u32 = 0x12e0;
/// `SET_BLEND_STATE_PER_TARGET`.
pub const BLEND_PER_TARGET: u32 = 0x12e4;
/// `SET_ALPHA_TEST`.
pub const ALPHA_TEST: u32 = 0x12ec;
/// `SET_ALPHA_REF`.
pub const ALPHA_REFERENCE: u32 = 0x1310;
/// `SET_ALPHA_FUNC`.
pub const ALPHA_FUNCTION: u32 = 0x1314;
/// `SET_BLEND_SEPARATE_FOR_ALPHA`. The operations and coefficients follow.
pub const BLEND_SEPARATE_ALPHA: u32 = 0x133c;
/// `SET_BLEND`. Each target has 4 bytes.
pub const BLEND_ENABLE: u32 = 0x1360;
/// `SET_WINDOW_ORIGIN`.
pub const WINDOW_ORIGIN: u32 = 0x13ac;
/// `SET_GLOBAL_BASE_VERTEX_INDEX`.
pub const BASE_VERTEX: u32 = 0x1434;
/// `SET_GLOBAL_BASE_INSTANCE_INDEX`.
pub const BASE_INSTANCE: u32 = 0x1438;
/// `SET_USER_CLIP_ENABLE`.
pub const CLIP_ENABLE: u32 = 0x1510;
/// `SET_POINT_SIZE`.
pub const POINT_SIZE: u32 = 0x1518;
/// `SET_POINT_SPRITE`.
pub const POINT_SPRITE: u32 = 0x1520;
/// `SET_ANTI_ALIAS_ALPHA_CONTROL`.
pub const ALPHA_CONTROL: u32 = 0x153c;
/// `SET_TEX_SAMPLER_POOL_A`. The low word and the last index follow.
pub const SAMPLER_POOL: u32 = 0x155c;
/// `SET_TEX_HEADER_POOL_A`. The low word and the last index follow.
pub const HEADER_POOL: u32 = 0x1574;
/// `SET_POINT_SPRITE_SELECT`.
pub const POINT_SPRITE_SELECT: u32 = 0x1604;
/// `SET_PROGRAM_REGION_A`. The low word follows.
pub const PROGRAM_REGION: u32 = 0x1608;
/// `BEGIN`.
pub const BEGIN: u32 = 0x1618;
/// `SET_DA_PRIMITIVE_RESTART`. The index follows.
pub const RESTART: u32 = 0x1644;
/// `SET_PROVOKING_VERTEX`.
pub const PROVOKING_VERTEX: u32 = 0x1684;
/// `SET_TWO_SIDED_LIGHT`.
pub const TWO_SIDED_LIGHT: u32 = 0x1688;
/// `SET_INDEX_BUFFER_A`. The rest of the address, the limit and the size of an index follow.
pub const INDEX_BUFFER: u32 = 0x17c8;
/// `SET_VERTEX_STREAM_INSTANCE_A`. Each buffer has 4 bytes.
pub const VERTEX_STREAM_INSTANCE: u32 = 0x1880;
/// `SET_ATTRIBUTE_POINT_SIZE`.
pub const PROGRAM_POINT_SIZE: u32 = 0x1910;
/// `SET_VIEWPORT_SCALE_OFFSET`.
pub const VIEWPORT_TRANSFORM: u32 = 0x192c;
/// `SET_PRIMITIVE_TOPOLOGY_CONTROL`.
pub const TOPOLOGY_OVERRIDE: u32 = 0x1948;
/// `SET_PRIMITIVE_TOPOLOGY`.
pub const TOPOLOGY: u32 = 0x1970;
/// `SET_VERTEX_STREAM_A_FORMAT`. Its address and its frequency follow, and each buffer has 16 bytes.
pub const VERTEX_STREAM: u32 = 0x1c00;
/// `SET_BLEND_PER_TARGET_SEPARATE_FOR_ALPHA`. Each target has 32 bytes.
pub const TARGET_BLEND: u32 = 0x1e00;
/// `SET_VERTEX_STREAM_LIMIT_A_A`. Each buffer has 8 bytes.
pub const VERTEX_STREAM_LIMIT: u32 = 0x1f00;
/// `SET_PIPELINE_SHADER`. Each of VertexA, VertexB and the later stages has 64 bytes.
pub const PIPELINE_SHADER: u32 = 0x2000;
/// `SET_PIPELINE_PROGRAM`.
pub const PIPELINE_PROGRAM: u32 = 0x2004;
/// `SET_PIPELINE_BINDING`.
pub const PIPELINE_BINDING: u32 = 0x2010;
/// `SET_CONSTANT_BUFFER_SELECTOR_A`. It is the size, and the high and the low word of the address follow.
pub const CONSTANT_BUFFER_SELECTOR: u32 = 0x2380;
/// `BIND_GROUP_CONSTANT_BUFFER`. Each group has 32 bytes.
pub const BIND_CONSTANT_BUFFER: u32 = 0x2410;
/// `SET_BINDLESS_TEXTURE`.
pub const HANDLE_SLOT: u32 = 0x2608;
/// `SET_STREAM_OUT_LAYOUT_SELECT`. Each buffer has 128 bytes.
pub const FEEDBACK_LAYOUT: u32 = 0x2800;
