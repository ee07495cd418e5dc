//! The optional abilities of a host.

use std::fmt;

bitflags::bitflags! {
    /// Optional abilities of a Vulkan host. Each names the Vulkan feature or property that it stands for.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
    pub struct Features: u128 {
        /// `geometryShader`.
        const GEOMETRY = 1 << 0;
        /// `tessellationShader`.
        const TESSELLATION = 1 << 1;
        /// `shaderTessellationAndGeometryPointSize`.
        const LATE_POINT_SIZE = 1 << 2;
        /// `shaderClipDistance`.
        const CLIP_DISTANCE = 1 << 3;
        /// `multiViewport`.
        const MULTI_VIEWPORT = 1 << 4;
        /// `VK_EXT_shader_viewport_index_layer`.
        const VERTEX_LAYER = 1 << 5;
        /// `shaderDrawParameters`.
        const DRAW_PARAMETERS = 1 << 6;
        /// `sampleRateShading`.
        const SAMPLE_SHADING = 1 << 7;
        /// `shaderDemoteToHelperInvocation`.
        const DEMOTE = 1 << 8;
        /// `vertexPipelineStoresAndAtomics`.
        const VERTEX_STORES = 1 << 9;
        /// `fragmentStoresAndAtomics`.
        const FRAGMENT_STORES = 1 << 10;
        /// `shaderFloat64`.
        const FLOAT64 = 1 << 11;
        /// `shaderInt64`.
        const INT64 = 1 << 12;
        /// `shaderBufferInt64Atomics`.
        const BUFFER_INT64_ATOMICS = 1 << 13;
        /// `shaderSharedInt64Atomics`.
        const SHARED_INT64_ATOMICS = 1 << 14;
        /// `workgroupMemoryExplicitLayout`.
        const WORKGROUP_LAYOUT = 1 << 15;
        /// `imageCubeArray`.
        const CUBE_ARRAY = 1 << 16;
        /// `shaderImageGatherExtended`.
        const GATHER_EXTENDED = 1 << 17;
        /// `shaderStorageImageExtendedFormats`.
        const IMAGE_EXTENDED_FORMATS = 1 << 18;
        /// `shaderStorageImageReadWithoutFormat`.
        const IMAGE_READ_WITHOUT_FORMAT = 1 << 19;
        /// `shaderStorageImageWriteWithoutFormat`.
        const IMAGE_WRITE_WITHOUT_FORMAT = 1 << 20;
        /// `shaderResourceResidency`.
        const SPARSE_RESIDENCY = 1 << 21;
        /// `shaderResourceMinLod`.
        const MIN_LOD = 1 << 22;
        /// `shaderSampledImageArrayDynamicIndexing` and `shaderStorageImageArrayDynamicIndexing`.
        const DYNAMIC_INDEXING = 1 << 23;
        /// The dynamic and non-uniform indexing features of sampled images, storage images and both texel buffers.
        const NON_UNIFORM_INDEXING = 1 << 24;
        /// `VK_SUBGROUP_FEATURE_VOTE_BIT`.
        const SUBGROUP_VOTE = 1 << 25;
        /// `VK_SUBGROUP_FEATURE_BALLOT_BIT`.
        const SUBGROUP_BALLOT = 1 << 26;
        /// `VK_SUBGROUP_FEATURE_SHUFFLE_BIT`.
        const SUBGROUP_SHUFFLE = 1 << 27;
        /// `VK_SUBGROUP_FEATURE_QUAD_BIT`.
        const SUBGROUP_QUAD = 1 << 28;
        /// `shaderSignedZeroInfNanPreserveFloat32`.
        const FLOAT32_SPECIALS = 1 << 29;
        /// `shaderSignedZeroInfNanPreserveFloat64`.
        const FLOAT64_SPECIALS = 1 << 30;
        /// `shaderDenormFlushToZeroFloat32`, with a `denormBehaviorIndependence` other than none.
        const FLOAT32_FLUSH = 1 << 31;
        /// `shaderDenormPreserveFloat32`, with a `denormBehaviorIndependence` other than none.
        const FLOAT32_DENORMALS = 1 << 32;
        /// `shaderDenormPreserveFloat64`, with a `denormBehaviorIndependence` of all.
        const FLOAT64_DENORMALS = 1 << 33;
        /// The driver rounds `Fma` once. Vulkan does not promise it, and no query tells.
        const FUSED_MULTIPLY_ADD = 1 << 34;
        /// `shaderFloat16`. Beside `FLOAT32_SPECIALS`, also `shaderSignedZeroInfNanPreserveFloat16`.
        const FLOAT16 = 1 << 35;
        /// `shaderImageInt64Atomics`.
        const IMAGE_INT64_ATOMICS = 1 << 36;
        /// `shaderInt8`.
        const INT8 = 1 << 37;
        /// `shaderInt16`.
        const INT16 = 1 << 38;
        /// `storageBuffer8BitAccess`.
        const STORAGE_8BIT = 1 << 39;
        /// `storageBuffer16BitAccess`.
        const STORAGE_16BIT = 1 << 40;
        /// `workgroupMemoryExplicitLayout8BitAccess`.
        const WORKGROUP_8BIT = 1 << 41;
        /// `workgroupMemoryExplicitLayout16BitAccess`.
        const WORKGROUP_16BIT = 1 << 42;
        /// Several variables may share the binding of a storage buffer. Vulkan promises it, but not all drivers do.
        const BUFFER_ALIASING = 1 << 43;
        /// `shaderBufferFloat32AtomicAdd`.
        const FLOAT32_ATOMIC_ADD = 1 << 44;
        /// `shaderBufferFloat16AtomicAdd`.
        const FLOAT16_ATOMIC_ADD = 1 << 45;
        /// `shaderBufferFloat16AtomicMinMax`.
        const FLOAT16_ATOMIC_MIN_MAX = 1 << 46;
        /// `vulkanMemoryModel` and `vulkanMemoryModelDeviceScope`.
        const VULKAN_MEMORY_MODEL = 1 << 47;
        /// `shaderSubgroupUniformControlFlow`.
        const UNIFORM_CONTROL_FLOW = 1 << 48;
        /// `shaderMaximalReconvergence`.
        const MAXIMAL_RECONVERGENCE = 1 << 49;
        /// `shaderZeroInitializeWorkgroupMemory`.
        const ZERO_WORKGROUP_MEMORY = 1 << 50;
        /// `scalarBlockLayout`.
        const SCALAR_LAYOUT = 1 << 51;
        /// `VK_NV_viewport_array2`.
        const VIEWPORT_MASK = 1 << 52;
        /// `transformFeedback`.
        const TRANSFORM_FEEDBACK = 1 << 53;
        /// `geometryStreams`.
        const GEOMETRY_STREAMS = 1 << 54;
        /// `bufferDeviceAddress`.
        const DEVICE_ADDRESSES = 1 << 55;
        /// `VK_EXT_post_depth_coverage`.
        const POST_DEPTH_COVERAGE = 1 << 56;
        /// `dualSrcBlend`.
        const DUAL_SOURCE = 1 << 57;
        /// The 8- and 16-bit SNORM formats can be uniform texel buffers.
        const SNORM_BUFFERS = 1 << 58;
        /// `minTexelGatherOffset` and `maxTexelGatherOffset` reach from -32 to 31.
        const WIDE_GATHER_OFFSETS = 1 << 59;
        /// `shaderRoundingModeRTEFloat32`, with a `roundingModeIndependence` other than none.
        const FLOAT32_NEAREST = 1 << 60;
        /// `fragmentShaderPixelInterlock`.
        const FRAGMENT_INTERLOCK = 1 << 61;
    }
}

impl fmt::Display for Features {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        bitflags::parser::to_writer(self, f)
    }
}
