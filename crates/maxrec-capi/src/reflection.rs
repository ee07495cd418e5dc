//! What a renderer must know to bind and run a module.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use maxrec::{Approximation, Capture, Execution, Interface, Reflection, Supplied};

use crate::convert::{ToC, mirror};
use crate::error::{Result, guard, item, produce, required};
use crate::growable::{Growable, write};
use crate::text::{from_json, new_text, to_json};
use crate::*;

pub struct MaxrecReflection(pub(crate) Reflection);

/// The lengths of a reflection's lists, the library's own buffers, which are optional, and what the module uses.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecSummary {
    pub size: u32,
    pub stage: MaxrecStage,
    pub code_bytes: u32,
    pub instructions: u32,
    /// The number of indices for `maxrec_reflection_constant_buffer`.
    pub constant_buffer_count: u32,
    /// The number of indices for `maxrec_reflection_storage_buffer`.
    pub storage_buffer_count: u32,
    /// The number of indices for `maxrec_reflection_texture`.
    pub texture_count: u32,
    /// The number of indices for `maxrec_reflection_image`.
    pub image_count: u32,
    /// The number of indices for `maxrec_reflection_parameter`.
    pub parameter_count: u32,
    /// The number of indices for `maxrec_reflection_approximation`.
    pub approximation_count: u32,
    pub parameter_buffer: MaxrecBinding,
    pub page_table: MaxrecBinding,
    pub directory: MaxrecBinding,
    pub pool_samplers: u32,
    pub uses: MaxrecUses,
    pub features: MaxrecFeatures,
    pub shared_views: MaxrecViews,
    pub discards: MaxrecBool,
    pub writes_memory: MaxrecBool,
    /// The guest's stage if the module runs as another, or else `MAXREC_NONE`.
    pub guest_stage: MaxrecStage,
}

mirror!(Reflection -> MaxrecSummary {
    stage, code_bytes, instructions, parameter_buffer, page_table, directory, pool_samplers, guest_stage; |it|
    constant_buffer_count: it.constant_buffers, storage_buffer_count: it.storage_buffers, texture_count: it.textures,
    image_count: it.images, parameter_count: it.parameters, approximation_count: it.approximations, uses: it.info.uses,
    features: it.info.features, shared_views: it.info.shared_views, discards: it.info.discards,
    writes_memory: it.info.writes_memory
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecInterface {
    pub size: u32,
    pub inputs: MaxrecAttributes,
    pub outputs: MaxrecAttributes,
    pub patch_inputs: MaxrecAttributes,
    pub patch_outputs: MaxrecAttributes,
    pub flat: MaxrecAttributes,
    pub screen_linear: MaxrecAttributes,
    pub input_types: [MaxrecNumberType; 32],
    pub targets: u32,
    pub target_types: [MaxrecNumberType; 8],
    pub depth: MaxrecBool,
    pub sample_mask: MaxrecBool,
    pub dual_source: MaxrecBool,
    /// The locations of the 4 colours, fog, 10 texture coordinates and the layer, or `MAXREC_NONE`.
    pub moved_inputs: [u32; 16],
    pub moved_outputs: [u32; 16],
    /// The output that holds the layer, if the host cannot set it in this stage. Otherwise `MAXREC_NONE`.
    pub layer_location: u32,
    /// The number of indices for `maxrec_reflection_capture`.
    pub capture_count: u32,
}

mirror!(Interface -> MaxrecInterface {
    inputs, outputs, patch_inputs, patch_outputs, flat, screen_linear, input_types, targets, target_types, depth,
    sample_mask, dual_source, moved_inputs, moved_outputs; |it| layer_location: it.layer_location(),
    capture_count: it.captures
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecExecution {
    pub size: u32,
    pub workgroup_size: [u32; 3],
    pub shared_bytes: u32,
    pub local_bytes: u32,
    pub invocations: u32,
    pub output_vertices: u32,
    pub input_topology: MaxrecInputTopology,
    pub output_topology: MaxrecOutputTopology,
    pub tessellation: MaxrecTessellation,
    pub early_tests: MaxrecBool,
    pub per_sample: MaxrecBool,
    pub post_depth_coverage: MaxrecBool,
    pub depth_promise: MaxrecDepthPromise,
    pub spilled_shared_bytes: u32,
}

mirror!(Execution -> MaxrecExecution {
    workgroup_size, shared_bytes, local_bytes, invocations, output_vertices, input_topology, output_topology,
    tessellation, early_tests, per_sample, post_depth_coverage, depth_promise, spilled_shared_bytes
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecCapture {
    pub size: u32,
    pub buffer: u32,
    pub stream: u32,
    pub stride: u32,
    pub offset: u32,
    pub words: u32,
    /// The address of the first, if they are a whole output. With `MAXREC_NONE`, they are a copy.
    pub output: u32,
    pub location: u32,
}

mirror!(Capture -> MaxrecCapture {
    buffer, stream, stride, offset, words, output, location
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecSupplied {
    pub size: u32,
    /// Which value it is. `maxrec_request_get_parameter` gives its 32 bits.
    pub parameter: MaxrecParameter,
    pub supply: MaxrecSupply,
    pub place: u32,
}

mirror!(Supplied -> MaxrecSupplied {
    parameter, supply, place
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecApproximation {
    pub size: u32,
    pub kind: MaxrecApproximationKind,
    pub address: u32,
    pub lacking: MaxrecFeatures,
}

mirror!(Approximation -> MaxrecApproximation {
    kind, address, lacking
});

/// `result` must follow the pointer rule.
pub(crate) unsafe fn write_item<C: Growable>(list: &[impl ToC<C>], index: u32, result: *mut C) -> Result<()> {
    // SAFETY: the pointer rule.
    unsafe { write(result, item(list, index)?.to_c()) }
}

/// Gives the summary.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_reflection_summary(
    reflection: Option<&MaxrecReflection>,
    result: *mut MaxrecSummary,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, required(reflection, "reflection")?.0.to_c()) })
}

/// Gives what the module exchanges with its neighbours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_reflection_interface(
    reflection: Option<&MaxrecReflection>,
    result: *mut MaxrecInterface,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, required(reflection, "reflection")?.0.interface.to_c()) })
}

/// Gives how the module is run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_reflection_execution(
    reflection: Option<&MaxrecReflection>,
    result: *mut MaxrecExecution,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, required(reflection, "reflection")?.0.execution.to_c()) })
}

/// Gives a uniform buffer to bind. Slots rise with the index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_reflection_constant_buffer(
    reflection: Option<&MaxrecReflection>,
    index: u32,
    result: *mut MaxrecConstantBuffer,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write_item(&required(reflection, "reflection")?.0.constant_buffers, index, result) })
}

/// Gives a storage buffer to bind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_reflection_storage_buffer(
    reflection: Option<&MaxrecReflection>,
    index: u32,
    result: *mut MaxrecStorageBuffer,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write_item(&required(reflection, "reflection")?.0.storage_buffers, index, result) })
}

/// Gives a texture to bind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_reflection_texture(
    reflection: Option<&MaxrecReflection>,
    index: u32,
    result: *mut MaxrecTexture,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write_item(&required(reflection, "reflection")?.0.textures, index, result) })
}

/// Gives a storage image to bind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_reflection_image(
    reflection: Option<&MaxrecReflection>,
    index: u32,
    result: *mut MaxrecImage,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write_item(&required(reflection, "reflection")?.0.images, index, result) })
}

/// Gives a value that the caller must supply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_reflection_parameter(
    reflection: Option<&MaxrecReflection>,
    index: u32,
    result: *mut MaxrecSupplied,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write_item(&required(reflection, "reflection")?.0.parameters, index, result) })
}

/// Gives a place where the module may differ from the hardware.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_reflection_approximation(
    reflection: Option<&MaxrecReflection>,
    index: u32,
    result: *mut MaxrecApproximation,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write_item(&required(reflection, "reflection")?.0.approximations, index, result) })
}

/// Gives such a place as a sentence for a log.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_reflection_approximation_text(
    reflection: Option<&MaxrecReflection>,
    index: u32,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecText>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || new_text(item(&required(reflection, "reflection")?.0.approximations, index)?.to_string()))
}

/// Gives an output that transform feedback captures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_reflection_capture(
    reflection: Option<&MaxrecReflection>,
    index: u32,
    result: *mut MaxrecCapture,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write_item(&required(reflection, "reflection")?.0.interface.captures, index, result) })
}

/// Copies a reflection, so that it outlives its translation.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_reflection_clone(
    reflection: Option<&MaxrecReflection>,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecReflection>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(Some(Box::new(MaxrecReflection(required(reflection, "reflection")?.0.clone())))))
}

/// Reads a reflection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_reflection_from_json(
    json: *const c_char,
    length: usize,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecReflection>>>>,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    produce(result, || Ok(Some(Box::new(MaxrecReflection(unsafe { from_json(json, length) }?)))))
}

/// Writes a reflection.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_reflection_to_json(
    reflection: Option<&MaxrecReflection>,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecText>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || to_json(&required(reflection, "reflection")?.0))
}

/// Frees a reflection that was copied or read. That of a translation is freed with it.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_reflection_free(reflection: Option<Box<MaxrecReflection>>) {
    drop(reflection);
}
