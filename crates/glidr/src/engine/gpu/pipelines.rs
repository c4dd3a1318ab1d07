//! The compiled shaders, and what they are bound to.

use std::collections::HashMap;
use std::ops::Range;

use glidr_kernel::Parity;
use wgpu::{BindGroup, Buffer, ComputePipeline, ShaderModule};

use super::circuit::RulePair;
use super::device::Device;
use super::layout::SlabLayout;
use super::shader;
use crate::base::error::{Error, Result};
use crate::rule::Rule;

/// Work on the device other than stepping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Chore {
    Fill,
    Interleave,
    Deinterleave,
    Count,
}

impl Chore {
    const ALL: [Self; 4] = [Self::Fill, Self::Interleave, Self::Deinterleave, Self::Count];

    fn entry_point(self) -> &'static str {
        match self {
            Self::Fill => "fill",
            Self::Interleave => "interleave",
            Self::Deinterleave => "deinterleave",
            Self::Count => "count",
        }
    }

    pub fn rows_per_thread(self) -> usize {
        if self == Self::Count { shader::COUNTED_ROWS } else { 1 }
    }
}

/// The rows of one slab that a dispatch works on. `wgsl/common.wgsl` explains the fields.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Dispatch {
    stored_rows: u32,
    first_row: u32,
    rows: u32,
    top: u32,
    height: u32,
    band_rows: u32,
}

impl Dispatch {
    pub fn new(layout: &SlabLayout, rows: &Range<usize>) -> Self {
        let address = layout.address(rows.start);
        Self {
            stored_rows: layout.stored_rows(address.slab) as u32,
            first_row: (address.byte / layout.row_bytes()) as u32,
            rows: rows.len() as u32,
            top: rows.start as u32,
            height: layout.height as u32,
            band_rows: 0,
        }
    }

    pub fn in_bands(self, band_rows: usize) -> Self {
        Self { band_rows: band_rows as u32, ..self }
    }
}

/// The buffers of a dispatch, in the order of their binding numbers.
pub(super) struct Bindings<'a> {
    pub job: &'a Buffer,
    pub source: &'a Buffer,
    pub destination: &'a Buffer,
    pub soup: &'a Buffer,
    pub totals: &'a Buffer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct StepKey {
    depth: usize,
    parity: Parity,
}

/// They serve any grid whose layout differs from theirs only in its height.
pub(super) struct Pipelines {
    pub device: Device,
    pub layout: SlabLayout,
    rules: RulePair,
    bind_group_layout: wgpu::BindGroupLayout,
    chores: HashMap<Chore, ComputePipeline>,
    /// Each is compiled when it is first needed.
    steps: HashMap<StepKey, ComputePipeline>,
}

impl Pipelines {
    pub fn new(device: &Device, layout: &SlabLayout, rule: &Rule) -> Result<Self> {
        let Some(rules) = RulePair::of(rule) else {
            return Err(Error::unsupported("the gpu engine runs only B/S rules"));
        };
        device.finish(|| {
            let mut pipelines = Self {
                device: device.clone(),
                layout: layout.clone(),
                rules,
                bind_group_layout: bind_group_layout(&device.handle),
                chores: HashMap::new(),
                steps: HashMap::new(),
            };
            let module = pipelines.parse(shader::chores(layout));
            for chore in Chore::ALL {
                pipelines.chores.insert(chore, pipelines.compile(&module, chore.entry_point()));
            }
            pipelines
        })
    }

    pub fn chore(&self, chore: Chore) -> &ComputePipeline {
        &self.chores[&chore]
    }

    /// A pass of `depth` generations, the first of which has this parity.
    pub fn step(&mut self, depth: usize, parity: Parity) -> Result<ComputePipeline> {
        let key = StepKey { depth, parity };
        if !self.steps.contains_key(&key) {
            let text = shader::step(&self.layout, depth, self.rules.starting_at(parity));
            let pipeline = self.device.finish(|| self.compile(&self.parse(text), "step"))?;
            self.steps.insert(key, pipeline);
        }
        Ok(self.steps[&key].clone())
    }

    pub fn bind(&self, bindings: &Bindings) -> BindGroup {
        let buffers = [bindings.job, bindings.source, bindings.destination, bindings.soup, bindings.totals];
        let mut entries = Vec::new();
        for (binding, buffer) in (0..).zip(buffers) {
            entries.push(wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        }
        self.device.handle.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.bind_group_layout,
            entries: &entries,
        })
    }

    fn parse(&self, text: String) -> ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(text.into());
        self.device.handle.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    fn compile(&self, module: &ShaderModule, entry_point: &str) -> ComputePipeline {
        let layout = self.device.handle.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.bind_group_layout)],
            ..Default::default()
        });
        self.device.handle.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            cache: None,
        })
    }
}

/// The types of the [`Bindings`].
fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let uniform = wgpu::BufferBindingType::Uniform;
    let readable = wgpu::BufferBindingType::Storage { read_only: true };
    let writable = wgpu::BufferBindingType::Storage { read_only: false };
    let mut entries = Vec::new();
    for (binding, ty) in (0..).zip([uniform, readable, writable, uniform, writable]) {
        entries.push(wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        });
    }
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// Starts at least so many workgroups.
pub(super) fn dispatch(
    pass: &mut wgpu::ComputePass,
    pipeline: &ComputePipeline,
    bindings: &BindGroup,
    workgroups: usize,
) {
    const MOST_IN_A_DIMENSION: usize = u16::MAX as usize;
    let lines = workgroups.div_ceil(MOST_IN_A_DIMENSION);
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, bindings, &[]);
    pass.dispatch_workgroups(workgroups.div_ceil(lines) as u32, lines as u32, 1);
}
