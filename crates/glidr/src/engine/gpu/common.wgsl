// One slab's work. `rows` are stored, of which `count` from `first` on are its own; they start at `top` of the grid.
struct Job { rows: u32, first: u32, count: u32, top: u32, band_rows: u32 }

@group(0) @binding(0) var<uniform> job: Job;

// Workgroups are laid out in two dimensions only because one is too short.
fn group_number(id: vec3<u32>, groups: vec3<u32>) -> u32 {
    return id.y * groups.x + id.x;
}
