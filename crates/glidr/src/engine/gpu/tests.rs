//! Every variant of the shader against the grid engine, which is itself tested against the plain board.

use std::error::Error as _;
use std::sync::Arc;

use proptest::prelude::*;

use super::capabilities::{Capabilities, Exchange, Gates};
use super::*;
use crate::pattern::tests::seeded;
use crate::{ErrorKind, Loader, Options, Pattern, Simulation};

#[derive(Clone, Copy, Debug)]
enum Teams {
    Workgroups,
    SubgroupsOfKnownSize,
    SubgroupsOfAnySize,
}

/// What an adapter is made out to be, so that one adapter can run the shaders of all.
#[derive(Clone, Copy, Debug)]
struct Variant {
    words: usize,
    teams: Teams,
    gates: Gates,
    /// The most rows of a slab, apart from its halos.
    slab_rows: Option<usize>,
}

impl Variant {
    const PLAIN: Self = Self { words: 1, teams: Teams::Workgroups, gates: Gates::TwoInput, slab_rows: None };
    const LARGE_CARD: Self =
        Self { words: 4, teams: Teams::SubgroupsOfKnownSize, gates: Gates::ThreeInput, slab_rows: None };

    fn in_slabs(self, rows: usize) -> Self {
        Self { slab_rows: Some(rows), ..self }
    }

    fn layout(self, device: &Device, pattern: &Pattern) -> SlabLayout {
        let own = device.capabilities;
        assert!(own.exchange != Exchange::WorkgroupMemory, "the adapter has no subgroups");
        let exchange = match self.teams {
            Teams::Workgroups => Exchange::WorkgroupMemory,
            Teams::SubgroupsOfKnownSize => own.exchange,
            Teams::SubgroupsOfAnySize => Exchange::Subgroups { least: 4, most: 128 },
        };
        let mut capabilities = Capabilities { exchange, gates: self.gates, ..own };
        let topology = pattern.rule().topology();
        if let Some(rows) = self.slab_rows {
            let whole = SlabLayout::with_words(topology, capabilities, self.words).unwrap();
            capabilities.slab_bytes = whole.row_bytes() * (rows + 2 * DEPTH);
        }
        SlabLayout::with_words(topology, capabilities, self.words).unwrap()
    }

    fn engine(self, pattern: &Pattern) -> Gpu {
        let device = open();
        unchecked(pattern, &device, &self.layout(&device, pattern))
    }
}

fn open() -> Device {
    Device::open(Adapters::Any).unwrap()
}

/// With no self-check, whose falling back could hide a fault in a variant.
fn unchecked(pattern: &Pattern, device: &Device, layout: &SlabLayout) -> Gpu {
    let pipelines = Pipelines::new(device, layout, pattern.rule()).unwrap();
    Gpu::new(pattern.rule(), &State::of(pattern), pipelines).unwrap()
}

fn setup_for(pattern: &Pattern) -> Setup {
    Setup::new(pattern.rule(), &Options::new()).unwrap()
}

fn soup(rule: &str, [width, height]: [usize; 2], density: f64) -> Pattern {
    let loader = Loader::new().rule(rule).seed(u64::MAX / 7).density(density);
    loader.parse(&format!("random:{width}x{height}")).unwrap().pattern
}

/// Life on a soup that fills a torus (`T`) or a plane (`P`).
fn life(edges: char, [width, height]: [usize; 2]) -> Pattern {
    soup(&format!("B3/S23:{edges}{width},{height}"), [width, height], 0.5)
}

/// Compares the engine with the grid engine after each of the `steps`.
fn check(pattern: &Pattern, gpu: &mut Gpu, steps: &[u32]) {
    let layout = gpu.grid.layout.clone();
    let mut grid = Simulation::new(pattern.clone(), &Options::new().engine(EngineKind::Grid)).unwrap();
    for &step in steps {
        grid.advance(step).unwrap();
        gpu.advance(grid.generation(), Deadline::NEVER).unwrap();
        assert_eq!(gpu.population(), grid.population(), "{layout:?}");
        assert_eq!(gpu.bounds(), grid.bounds(), "{layout:?}");

        let State { cells, generation } = gpu.snapshot().unwrap();
        let seen = Pattern::new(cells, pattern.rule().clone(), generation, pattern.notes().clone());
        assert!(seen == grid.pattern().unwrap(), "{layout:?}");
    }
}

prop_compose! {
    fn any_variant()(
        words in prop::sample::select(&[1usize, 2, 4][..]),
        teams in prop::sample::select(&[Teams::Workgroups, Teams::SubgroupsOfKnownSize, Teams::SubgroupsOfAnySize][..]),
        gates in prop::sample::select(&[Gates::TwoInput, Gates::ThreeInput][..]),
        slab_rows in prop::option::of(1..30usize),
    ) -> Variant {
        Variant { words, teams, gates, slab_rows }
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { max_shrink_iters: 0, ..seeded(30) })]

    #[test]
    #[ignore = "needs a GPU or lavapipe"]
    fn any_rule_size_and_variant(
        rule in prop_oneof![Just("B3/S23".to_owned()), "B0?1?2?3?4?5?6?7?8?/S0?1?2?3?4?5?6?7?8?"],
        edges in "[TTP]",
        width in prop_oneof![1..20usize, 20..1100usize, (1..5usize).prop_map(|blocks| 128 * blocks)],
        height in prop_oneof![1..10usize, 10..90usize],
        variant in any_variant(),
        is_uploaded: bool,
        first_step in 0..20u32,
    ) {
        let mut pattern = soup(&format!("{rule}:{edges}{width},{height}"), [width, height], 0.37);
        if is_uploaded {
            pattern = pattern.advance(1).unwrap();
        }
        check(&pattern, &mut variant.engine(&pattern), &[0, first_step, 19]);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn seams_slabs_and_rows_wider_than_a_workgroup() {
    for (edges, size, variant) in [
        ('T', [8300, 40], Variant::PLAIN),
        ('P', [33_000, 21], Variant { words: 4, ..Variant::PLAIN }.in_slabs(3)),
        ('T', [127, 17], Variant::LARGE_CARD.in_slabs(1)),
        ('T', [129, 18], Variant::LARGE_CARD.in_slabs(1)),
        ('T', [1, 1], Variant::LARGE_CARD),
        ('T', [2048, 600], Variant::LARGE_CARD.in_slabs(250)),
    ] {
        let pattern = life(edges, size);
        check(&pattern, &mut variant.engine(&pattern), &[41]);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_soup_is_the_same_as_on_the_host_wherever_it_lies() {
    let variant = Variant { words: 2, ..Variant::PLAIN }.in_slabs(7);
    for (size, density) in [([77, 9], 0.5), ([300, 50], 0.123), ([64, 3], 1.0), ([5, 5], 0.0)] {
        let pattern = soup("B3/S012345678:T300,50", size, density);
        assert!(matches!(**pattern.cells(), Cells::Soup(_)));
        check(&pattern, &mut variant.engine(&pattern), &[0, 1]);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn chores_that_are_cut_into_many_submissions_give_the_same_cells() {
    let pattern = soup("B3/S23:T300,400", [290, 390], 0.123);
    let device = open();
    let mut layout = Variant::PLAIN.in_slabs(200).layout(&device, &pattern);
    // One row for a fill, and somewhat more than a thread's rows for a count.
    layout.capabilities.submission_operations = 30_000;
    check(&pattern, &mut unchecked(&pattern, &device, &layout), &[0, 1]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn loading_leaves_nothing_of_the_cells_before() {
    let dense = life('T', [200, 90]);
    let mut gpu = Variant::PLAIN.in_slabs(40).engine(&dense);
    check(&dense, &mut gpu, &[3]);

    let small = soup("B3/S23:T200,90", [9, 9], 0.5).advance(1).unwrap();
    gpu.load(&State::of(&small)).unwrap();
    check(&small, &mut gpu, &[0, 2]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn subgroups_that_pass_the_self_check_are_kept() {
    for rule in ["B3/S23:T300,100", "B013/S2:P300,100"] {
        let pattern = soup(rule, [300, 100], 0.5).advance(1).unwrap();
        let device = open();
        let layout = SlabLayout::new(pattern.rule().topology(), device.capabilities).unwrap();
        let mut gpu = Gpu::checked(&setup_for(&pattern), &State::of(&pattern), &device, &layout).unwrap();
        assert_eq!(gpu.grid.layout.capabilities.exchange, device.capabilities.exchange, "{rule}");
        check(&pattern, &mut gpu, &[17]);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn subgroups_that_are_not_full_give_way_to_workgroup_memory() {
    let pattern = life('T', [9000, 70]);
    let device = open();
    let Exchange::Subgroups { most, .. } = device.capabilities.exchange else {
        panic!("the adapter has no subgroups");
    };
    let mut layout = Variant::PLAIN.layout(&device, &pattern);
    layout.capabilities.exchange = Exchange::Subgroups { least: 2 * most, most: 2 * most };

    let mut gpu = Gpu::checked(&setup_for(&pattern), &State::of(&pattern), &device, &layout).unwrap();
    assert_eq!(gpu.grid.layout.capabilities.exchange, Exchange::WorkgroupMemory);
    assert!(gpu.warnings().iter().any(|warning| warning.to_string().contains("workgroup memory")));
    check(&pattern, &mut gpu, &[17]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_device_that_never_agrees_with_the_processor_is_refused() {
    let pattern = life('T', [100, 100]);
    let another_rule: Rule = "B36/S23".parse().unwrap();
    let setup = Setup { kernel: another_rule.kernel().unwrap(), ..setup_for(&pattern) };
    let error = start(&setup, &State::of(&pattern)).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Device);
    assert!(error.to_string().contains("wrong cells"), "{error}");
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_allowance_is_for_the_copy_on_the_host_and_not_the_two_on_the_device() {
    let pattern = life('T', [1024, 1024]);
    let copy_bytes = 1024 * 1024 / 8;
    let start_within = |bytes| {
        let setup = Setup::new(pattern.rule(), &Options::new().memory(bytes)).unwrap();
        start(&setup, &State::of(&pattern))
    };
    assert_eq!(start_within(copy_bytes).unwrap().memory(), copy_bytes);
    assert_eq!(start_within(copy_bytes - 1).err().unwrap().kind(), ErrorKind::OutOfMemory);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_lost_device_goes_back_to_the_last_state_read() {
    for is_lost_in_a_snapshot in [false, true] {
        let mut gpu = Variant::PLAIN.engine(&life('T', [100, 100]));
        gpu.advance(&10u32.into(), Deadline::NEVER).unwrap();
        let kept = gpu.snapshot().unwrap().cells;
        gpu.advance(&17u32.into(), Deadline::NEVER).unwrap();
        gpu.grid.device().handle.destroy();
        if is_lost_in_a_snapshot {
            assert_eq!(gpu.snapshot().err().unwrap().kind(), ErrorKind::Device);
            assert_eq!(gpu.generation(), &10u32.into());
        }
        assert_eq!(gpu.advance(&100u32.into(), Deadline::NEVER).unwrap_err().kind(), ErrorKind::Device);
        assert_eq!(gpu.generation(), &10u32.into());
        assert_eq!(gpu.population(), kept.population());
        assert!(Arc::ptr_eq(&gpu.snapshot().unwrap().cells, &kept));
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn an_error_of_wgpu_is_the_source() {
    let device = open();
    let contradictory = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::MAP_WRITE;
    let error = device.finish(|| device.buffer(4, contradictory)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Device);
    assert!(error.source().unwrap().is::<wgpu::Error>());
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_software_adapter_is_named_and_never_taken_for_hardware() {
    let info = open().handle.adapter_info();
    let is_software = info.device_type == wgpu::DeviceType::Cpu;
    assert_eq!(Device::open(Adapters::HardwareOnly).is_err(), is_software);

    let pattern = life('T', [10, 10]);
    let warnings = start(&setup_for(&pattern), &State::of(&pattern)).unwrap().warnings();
    let naming_it = format!("{} is a software adapter", info.name);
    assert_eq!(warnings.iter().any(|warning| warning.to_string().contains(&naming_it)), is_software);
}

/// An engine whose device was lost after so many generations.
pub(crate) fn lost_after(pattern: &Pattern, generations: u32) -> impl Engine + use<> {
    let mut gpu = Variant::PLAIN.engine(pattern);
    gpu.advance(&generations.into(), Deadline::NEVER).unwrap();
    gpu.grid.device().handle.destroy();
    gpu
}
