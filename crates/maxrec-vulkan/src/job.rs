//! The command buffer of one case, and the Vulkan objects that live as long as it does.

use std::cell::RefCell;
use std::slice;

use ash::prelude::VkResult;
use ash::vk;
use maxrec::Features;

use crate::Error;
use crate::device::Device;
use crate::error::{driver, host_has};

/// One of ash's functions that free an object.
type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);
type Cleanup = Box<dyn FnOnce(&ash::Device)>;

pub(crate) struct Job<'a> {
    pub(crate) device: &'a Device,
    pub(crate) raw: &'a ash::Device,
    /// Recording until [`finish`](Self::finish).
    pub(crate) commands: vk::CommandBuffer,
    cleanup: RefCell<Vec<Cleanup>>,
}

/// A buffer for any use, mapped in coherent memory.
#[derive(Clone, Copy)]
pub(crate) struct Buffer {
    pub(crate) raw: vk::Buffer,
    words: usize,
    mapped: *mut u32,
}

impl<'a> Job<'a> {
    pub(crate) fn new(device: &'a Device) -> Result<Self, Error> {
        let raw = &device.raw;
        let mut job = Self { device, raw, commands: vk::CommandBuffer::null(), cleanup: RefCell::default() };
        // SAFETY: the pool is new, and is for the device's queue family.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family);
            let pool = job.own(raw.create_command_pool(&info, None), ash::Device::destroy_command_pool)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            job.commands = raw.allocate_command_buffers(&info).map_err(driver)?[0];
            let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            raw.begin_command_buffer(job.commands, &info).map_err(driver)?;
        }
        Ok(job)
    }

    /// Frees a new object with the job. It fails if validation has, so that the driver sees no more of an invalid case.
    ///
    /// # Safety
    /// `destroy` frees objects of this type, and nothing else frees this one.
    pub(crate) unsafe fn own<T: Copy + 'static>(&self, created: VkResult<T>, destroy: Destroy<T>) -> Result<T, Error> {
        let object = created.map_err(driver)?;
        // SAFETY: the caller's promise; and this runs only while the device is idle.
        self.cleanup.borrow_mut().push(Box::new(move |raw| unsafe { destroy(raw, object, None) }));
        self.device.take_validation_errors()?;
        Ok(object)
    }

    pub(crate) fn has(&self, features: Features) -> bool {
        self.device.host.profile().features.contains(features)
    }

    pub(crate) fn allocate(
        &self,
        requirements: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory, Error> {
        let mut types = (0..).zip(self.device.memory.memory_types_as_slice());
        let (index, _) = types
            .find(|(index, kind)| {
                requirements.memory_type_bits >> index & 1 != 0 && kind.property_flags.contains(flags)
            })
            .ok_or_else(|| Error::Driver(format!("no memory type is {flags:?}")))?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(requirements.size).memory_type_index(index);
        let mut addressed = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = if self.has(Features::DEVICE_ADDRESSES) { info.push_next(&mut addressed) } else { info };
        // SAFETY: the type is one of the device's.
        unsafe { self.own(self.raw.allocate_memory(&info, None), ash::Device::free_memory) }
    }

    /// A buffer that holds `words`.
    pub(crate) fn buffer(&self, words: &[u32]) -> Result<Buffer, Error> {
        use vk::BufferUsageFlags as Usage;
        let bytes = size_of_val(words).max(4) as u64;
        host_has(
            bytes <= self.device.limits.max_storage_buffer_range.into(),
            format_args!("buffers of {bytes} bytes"),
        )?;
        let transfer = Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER;
        let descriptors =
            Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::UNIFORM_TEXEL_BUFFER | Usage::STORAGE_TEXEL_BUFFER;
        let optional = [
            (Features::DEVICE_ADDRESSES, Usage::SHADER_DEVICE_ADDRESS),
            (
                Features::TRANSFORM_FEEDBACK,
                Usage::TRANSFORM_FEEDBACK_BUFFER_EXT | Usage::TRANSFORM_FEEDBACK_COUNTER_BUFFER_EXT,
            ),
        ];
        let usage = optional
            .into_iter()
            .filter(|&(feature, _)| self.has(feature))
            .fold(transfer | descriptors, |all, (_, usage)| all | usage);
        let info = vk::BufferCreateInfo::default().size(bytes).usage(usage);
        // SAFETY: the memory meets the buffer's requirements, so the mapping has room for `words`.
        unsafe {
            let raw = self.own(self.raw.create_buffer(&info, None), ash::Device::destroy_buffer)?;
            let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = self.allocate(self.raw.get_buffer_memory_requirements(raw), visible)?;
            self.raw.bind_buffer_memory(raw, memory, 0).map_err(driver)?;
            let mapped: *mut u32 = self.raw.map_memory(memory, 0, bytes, Default::default()).map_err(driver)?.cast();
            mapped.copy_from_nonoverlapping(words.as_ptr(), words.len());
            Ok(Buffer { raw, words: words.len(), mapped })
        }
    }

    /// Orders all that is recorded so far before all that follows, the host's reads included.
    pub(crate) fn barrier(&self, images: &[vk::ImageMemoryBarrier]) {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stages};
        let memory = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ);
        let (before, after) = (Stages::ALL_COMMANDS, Stages::ALL_COMMANDS | Stages::HOST);
        // SAFETY: the command buffer is recording, and is outside a render pass.
        unsafe {
            self.raw.cmd_pipeline_barrier(self.commands, before, after, Default::default(), &[memory], &[], images)
        };
    }

    /// Gives the queue some work, and waits until it signals the fence.
    pub(crate) fn wait_for(&self, submit: impl FnOnce(vk::Fence) -> VkResult<()>) -> Result<(), Error> {
        // SAFETY: the fence is freed with the job, unless the work never ends.
        let fence = unsafe { self.own(self.raw.create_fence(&Default::default(), None), ash::Device::destroy_fence)? };
        let timeout = self.device.timeout;
        // SAFETY: the fence is the device's.
        let ended = submit(fence).and_then(|()| unsafe {
            self.raw.wait_for_fences(&[fence], true, timeout.as_nanos().try_into().unwrap_or(u64::MAX))
        });
        self.device.lost.set(ended.is_err());
        ended.map_err(|result| match result {
            vk::Result::TIMEOUT => Error::Driver(format!("the device did not finish in {timeout:?}")),
            other => driver(other),
        })
    }

    /// Runs the commands, and gives `read` a way to the contents of the job's buffers.
    pub(crate) fn finish<T>(self, read: impl FnOnce(&dyn Fn(&Buffer) -> Vec<u32>) -> T) -> Result<T, Error> {
        self.barrier(&[]);
        // SAFETY: the command buffer is recording, and is submitted once.
        self.wait_for(|fence| unsafe {
            self.raw.end_command_buffer(self.commands)?;
            let submit = vk::SubmitInfo::default().command_buffers(slice::from_ref(&self.commands));
            self.raw.queue_submit(self.device.queue, &[submit], fence)
        })?;
        // SAFETY: the device is idle, and buffers stay mapped until the job is dropped.
        Ok(read(&|buffer| unsafe { slice::from_raw_parts(buffer.mapped, buffer.words) }.to_vec()))
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        if !self.device.lost.get() {
            self.cleanup.take().into_iter().rev().for_each(|destroy| destroy(self.raw));
        }
    }
}
