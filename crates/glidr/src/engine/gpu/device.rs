//! Finding a GPU, and hearing of its failures.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use wgpu::{Buffer, BufferUsages, DeviceType};

use super::capabilities::Capabilities;
use crate::base::error::{Error, Result};
use crate::base::platform::Machine;

/// Which adapters will do.
#[derive(Clone, Copy)]
pub(super) enum Adapters {
    Any,
    HardwareOnly,
}

impl Adapters {
    /// The best first.
    fn kinds(self) -> &'static [DeviceType] {
        use DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, Other, VirtualGpu};
        match self {
            Self::Any => &[DiscreteGpu, IntegratedGpu, VirtualGpu, Other, Cpu],
            Self::HardwareOnly => &[DiscreteGpu, IntegratedGpu, VirtualGpu],
        }
    }

    fn best(self) -> Option<wgpu::Adapter> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(descriptor.with_env());

        let wanted_name = Machine::wanted_adapter();
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
        adapters.retain(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted_name));
        let first_of_kind = |kind| adapters.iter().find(|adapter| adapter.get_info().device_type == kind);
        self.kinds().iter().copied().find_map(first_of_kind).cloned()
    }
}

#[derive(Clone)]
pub(super) struct Device {
    pub handle: wgpu::Device,
    pub queue: wgpu::Queue,
    pub capabilities: Capabilities,
    pub name: String,
    pub is_software: bool,
    /// The first thing that went wrong.
    failure: Arc<OnceLock<Error>>,
}

impl Device {
    pub fn open(adapters: Adapters) -> Result<Self> {
        let Some(adapter) = adapters.best() else {
            return Err(Error::unsupported(
                "no GPU was found; install its Vulkan, Metal or Direct3D 12 driver, or use the auto engine",
            ));
        };
        let info = adapter.get_info();
        let request = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::SUBGROUP,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (handle, queue) = pollster::block_on(adapter.request_device(&request)).map_err(|error| {
            Error::device(format!("the GPU ({}) cannot be used: {error}", info.name), Some(error.into()))
        })?;
        let device = Self {
            handle,
            queue,
            capabilities: Capabilities::of(&adapter),
            is_software: info.device_type == DeviceType::Cpu,
            name: info.name,
            failure: Arc::default(),
        };
        device.listen_for_errors();
        device.listen_for_loss();
        Ok(device)
    }

    fn listen_for_errors(&self) {
        let failure = self.failure.clone();
        let name = self.name.clone();
        self.handle.on_uncaptured_error(Arc::new(move |error| {
            failure.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => out_of_memory(&name, error),
                _ => failed(&name, error),
            });
        }));
    }

    fn listen_for_loss(&self) {
        let failure = self.failure.clone();
        let name = self.name.clone();
        self.handle.set_device_lost_callback(move |reason, details| {
            let message = format!("the GPU ({name}) was lost: {reason:?} {details}");
            failure.get_or_init(|| Error::device(message.trim_end(), None));
        });
    }

    /// Does some work and waits for the device to finish it. Every call of wgpu belongs inside one of these.
    pub fn finish<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        // wgpu panics over some failures of a driver, and the caller must still get to save its state.
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let result = work();
            self.handle.poll(wgpu::PollType::wait_indefinitely())?;
            Ok::<T, wgpu::PollError>(result)
        }));
        if let Some(error) = self.failure.get() {
            return Err(error.clone());
        }
        match outcome {
            Ok(result) => result.map_err(|error| failed(&self.name, error)),
            Err(_) => Err(Error::device(format!("the GPU ({}) failed: its driver gave up", self.name), None)),
        }
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.handle.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// A buffer of zeros that can be written to.
    pub fn buffer(&self, bytes: usize, usage: BufferUsages) -> Buffer {
        self.handle.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Shows `visit` some bytes of a buffer, by way of `staging`.
    pub fn read<T>(
        &self,
        source: &Buffer,
        bytes: Range<usize>,
        staging: &Buffer,
        visit: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let start = bytes.start as u64;
        let length = bytes.len() as u64;
        self.finish(|| {
            self.submit(|encoder| encoder.copy_buffer_to_buffer(source, start, staging, 0, length));
            staging.map_async(wgpu::MapMode::Read, ..length, drop);
        })?;
        let mapped = staging.get_mapped_range(..length).map_err(|error| failed(&self.name, error))?;
        let result = visit(&mapped);
        drop(mapped);
        self.finish(|| staging.unmap())?;
        Ok(result)
    }
}

fn failed(name: &str, source: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::device(format!("the GPU ({name}) failed: {source}"), Some(source.into()))
}

fn out_of_memory(name: &str, source: wgpu::Error) -> Error {
    let message = format!("the GPU ({name}) has too little free memory for this grid; use the grid engine");
    Error::device(message, Some(source.into()))
}
