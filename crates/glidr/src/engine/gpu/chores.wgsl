// All but stepping. shader.rs supplies the constants.

@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> destination: array<u32>;

// The numbers of pattern/soup.rs. The soup's corner is at `corner` on the grid.
struct Soup { stream: vec2<u32>, size: vec2<u32>, corner: vec2<u32>, fraction: u32 }
@group(0) @binding(3) var<uniform> soup: Soup;

// The population's low and high words, then the first x and y as their complements, then the last plus one.
@group(0) @binding(4) var<storage, read_write> survey: array<atomic<u32>, 6>;

const ROW_WORDS = STRIDE * WORDS;

// Each thread has a block in each of `rows` of the slab's own rows: its column, and its first row.
fn place(id: vec3<u32>, groups: vec3<u32>, lane: u32, rows: u32) -> vec2<u32> {
    let thread = group_number(id, groups) * GROUP + lane;
    return vec2(thread % STRIDE, thread / STRIDE * rows);
}

// Between cells in the host's order and interleaved ones.
fn reorder(at: vec2<u32>, interleaves: bool) {
    if at.y >= job.count {
        return;
    }
    let start = (job.first + at.y) * ROW_WORDS + at.x * WORDS;
    for (var word = 0u; word < WORDS; word++) {
        var bits = 0u;
        for (var bit = 0u; bit < 32u; bit++) {
            let plain = 32u * word + bit;
            let origin = select(plain % WORDS * 32u + plain / WORDS, bit * WORDS + word, interleaves);
            bits |= ((source[start + origin / 32u] >> (origin % 32u)) & 1u) << bit;
        }
        destination[start + word] = bits;
    }
}

@compute @workgroup_size(GROUP)
fn interleave(@builtin(workgroup_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    reorder(place(id, groups, lane, 1u), true);
}

@compute @workgroup_size(GROUP)
fn separate(@builtin(workgroup_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    reorder(place(id, groups, lane, 1u), false);
}

// WGSL has no 64-bit integers everywhere, so they are a low and a high word.
fn add(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return a + b + vec2(0u, u32(a.x + b.x < a.x));
}

fn multiply(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let parts = vec4(a.x & 0xFFFFu, a.x >> 16u, b.x & 0xFFFFu, b.x >> 16u);
    let middle = parts.y * parts.z + ((parts.x * parts.z) >> 16u);
    let high = parts.y * parts.w + (middle >> 16u) + ((parts.x * parts.w + (middle & 0xFFFFu)) >> 16u);
    return vec2(a.x * b.x, high + a.x * b.y + a.y * b.x);
}

fn folded(bits: vec2<u32>, by: u32) -> vec2<u32> {
    return bits ^ vec2((bits.x >> by) | (bits.y << (32u - by)), bits.y >> by);
}

fn split_mix(index: vec2<u32>) -> vec2<u32> {
    var bits = add(soup.stream, multiply(add(index, vec2(1u, 0u)), vec2(0x7F4A7C15u, 0x9E3779B9u)));
    bits = multiply(folded(bits, 30u), vec2(0x1CE4E5B9u, 0xBF58476Du));
    return folded(multiply(folded(bits, 27u), vec2(0x133111EBu, 0x94D049BBu)), 31u);
}

// The soup's cells from x = 32 * word on.
fn soup_word(word: u32, y: u32) -> u32 {
    if word >= (soup.size.x + 31u) / 32u || y >= soup.size.y {
        return 0u;
    }
    let column = add(multiply(vec2(y, 0u), vec2((soup.size.x + 63u) / 64u, 0u)), vec2(word / 2u, 0u));
    let first = multiply(column, vec2(PLACES, 0u));
    var cells = select(0u, ~0u, (soup.fraction >> PLACES) == 1u);
    for (var place = countTrailingZeros(soup.fraction); place < PLACES; place++) {
        let coins = split_mix(add(first, vec2(place, 0u)))[word % 2u];
        cells = select(cells & coins, cells | coins, ((soup.fraction >> place) & 1u) == 1u);
    }
    return cells & (~0u >> (32u - min(32u, soup.size.x - 32u * word)));
}

@compute @workgroup_size(GROUP)
fn fill(@builtin(workgroup_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let at = place(id, groups, lane, 1u);
    let y = job.top + at.y - soup.corner.y;
    let shift = soup.corner.x % 32u;
    for (var word = at.x * WORDS; word < (at.x + 1u) * WORDS && at.y < job.count; word++) {
        var cells = soup_word(word - soup.corner.x / 32u, y) << shift;
        if shift != 0u {
            cells |= soup_word(word - soup.corner.x / 32u - 1u, y) >> (32u - shift);
        }
        destination[(job.first + at.y) * ROW_WORDS + word] = cells;
    }
}

fn raise(index: u32, value: u32) {
    if atomicLoad(&survey[index]) < value {
        atomicMax(&survey[index], value);
    }
}

@compute @workgroup_size(GROUP)
fn count(@builtin(workgroup_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let at = place(id, groups, lane, SURVEY_ROWS);
    var population = 0u;
    var least = vec2(~0u);
    var most = vec2(0u);
    for (var y = at.y; y < min(at.y + SURVEY_ROWS, job.count); y++) {
        for (var word = 0u; word < WORDS; word++) {
            let cells = source[(job.first + y) * ROW_WORDS + at.x * WORDS + word];
            if cells != 0u {
                let x = at.x * 32u * WORDS + word;
                population += countOneBits(cells);
                least = min(least, vec2(x + WORDS * firstTrailingBit(cells), job.top + y));
                most = max(most, vec2(x + WORDS * firstLeadingBit(cells), job.top + y));
            }
        }
    }
    if population != 0u {
        if atomicAdd(&survey[0], population) > ~population {
            atomicAdd(&survey[1], 1u);
        }
        raise(2u, ~least.x);
        raise(3u, ~least.y);
        raise(4u, most.x + 1u);
        raise(5u, most.y + 1u);
    }
}
