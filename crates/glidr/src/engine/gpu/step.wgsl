// One pass. shader.rs supplies the constants, `Block`, and whatever starts with a dollar sign.

@group(0) @binding(1) var<storage, read> source: array<Block>;
@group(0) @binding(2) var<storage, read_write> destination: array<Block>;

struct Sums { low: Block, high: Block }
struct Pair { p: Block, q: Block, r: Block }
// What a generation remembers of the two rows before those that arrive.
struct Stage { a: Sums, b: Sums, cells: Block }

fn majority(a: Block, b: Block, c: Block) -> Block {
    return (a | (b & c)) & (b | c);
}

// `before` and `after` are the nearest words of the blocks on either side.
fn sums(cells: Block, before: u32, after: u32) -> Sums {
    let left = $LEFT;
    let right = $RIGHT;
    return Sums(left ^ (cells ^ right), majority(left, cells, right));
}

fn load(row: ptr<function, u32>, column: i32) -> Block {
    let start = *row * STRIDE;
    *row = select(*row + 1u, 0u, *row + 1u == job.rows);
    $SEAMS
    return source[start + u32(column + i32(BLOCKS)) % BLOCKS];
}

// Behind a wall nothing lives.
fn walled(cells: Block, inside: Block, y: i32) -> Block {
    return cells & inside & Block(select(0u, ~0u, job.top + u32(y) < HEIGHT));
}

$DECLARATIONS

@compute @workgroup_size(GROUP)
fn step(@builtin(workgroup_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>, $BUILTINS) {
    // A team of threads streams down one strip of one band.
    $TEAM
    let west = (lane + lanes - 1u) % lanes;
    let east = (lane + 1u) % lanes;
    let strips = (BLOCKS + lanes - 3u) / (lanes - 2u);
    let top = i32(team / strips * job.band_rows);
    let end = min(top + i32(job.band_rows), i32(job.count));
    if top >= end {
        return;
    }
    let column = i32(team % strips * (lanes - 2u) + lane) - 1;
    let inside = select(select(Block(), ~Block(), u32(column) < BLOCKS), LAST_BLOCK, u32(column) == BLOCKS - 1u);
    let writes = lane != 0u && lane != lanes - 1u && u32(column) < BLOCKS;

    $STAGES
    var row = (job.first + u32(top) + u32(DEPTH) * (job.rows - 1u)) % job.rows;
    var coming_c = load(&row, column);
    var coming_d = load(&row, column);
    for (var y = top - DEPTH; y < end + DEPTH; y += 4) {
        $PAIRS
    }
}
