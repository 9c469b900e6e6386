// Every 2D thing is an instance of one quad. Its style is five texels of a table; see painter.rs.

struct Frame {
    // The camera's position and zoom, and how far through the tick this frame is.
    camera: vec4f,
    // The size of the view, and of the letterbox in pixels.
    sizes: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var styles: texture_2d<f32>;
@group(1) @binding(0) var page: texture_2d<f32>;
@group(1) @binding(1) var filtering: sampler;

const STYLES_PER_ROW = 256u;
const PIXEL_ART = 1.0;
const GLYPH = 2.0;
const ROUNDED = 3.0;
const SLICE = 4.0;

struct Fragment {
    @builtin(position) position: vec4f,
    // For a picture, the texel; for a shape, the point in its own frame.
    @location(0) point: vec2f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat, either) data: vec4f,
    // The mode, pixels for each unit of `point`, and two more numbers.
    @location(3) @interpolate(flat, either) more: vec4f,
}

struct Corner {
    @builtin(vertex_index) index: u32,
    @location(0) places: vec4f,
    @location(1) angles: vec2f,
    @location(2) style: u32,
}

@vertex
fn vertex(in: Corner) -> Fragment {
    return placed(in.index, in.places, in.angles, in.style);
}

fn first_texel(style: u32) -> vec2u {
    return vec2u(style % STYLES_PER_ROW * 5u, style / STYLES_PER_ROW);
}

fn placed(index: u32, places: vec4f, angles: vec2f, style: u32) -> Fragment {
    let first = first_texel(style);
    let rect = textureLoad(styles, first, 0);
    let data = textureLoad(styles, first + vec2u(1u, 0u), 0);
    let more = textureLoad(styles, first + vec2u(4u, 0u), 0);
    let corner = vec2f(f32(index & 1u), f32(index >> 1u));

    let parallax = more.y;
    let half_view = frame.sizes.xy / 2.0;
    let pixels = frame.sizes.zw / frame.sizes.xy * mix(1.0, frame.camera.z, clamp(parallax, 0.0, 1.0));
    var local = mix(rect.xy, rect.zw, corner);
    var out: Fragment;
    if more.x >= ROUNDED {
        // Room for the edge to fade out in.
        local += (corner * 2.0 - 1.0) / pixels;
        out.point = local;
        out.data = data;
        out.more = vec4f(more.x, pixels.x, more.zw);
    } else {
        out.point = mix(data.xy, data.zw, corner);
        let sharpness = max(abs((rect.zw - rect.xy) / (data.zw - data.xy)) * pixels, vec2f(1.0));
        out.more = vec4f(more.x, 0.0, select(vec2f(1.0), sharpness, more.x == PIXEL_ART));
        // Its neighbours in the atlas must not bleed in.
        let middle = (data.xy + data.zw) / 2.0;
        out.data = vec4f(min(data.xy + 0.5, middle), max(data.zw - 0.5, middle));
    }

    let angle = mix(angles.x, angles.y, frame.camera.w);
    let turn = select(vec2f(cos(angle), sin(angle)), vec2f(1.0, 0.0), angle == 0.0);
    let eye = half_view + (frame.camera.xy - half_view) * parallax;
    var origin = (mix(places.xy, places.zw, frame.camera.w) - eye) * pixels + frame.sizes.zw / 2.0;
    if more.x == GLYPH && angle == 0.0 {
        origin = round(origin);
    }
    let pixel = origin + vec2f(turn.x * local.x - turn.y * local.y, turn.y * local.x + turn.x * local.y) * pixels;
    out.position = vec4f((pixel / frame.sizes.zw * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
    out.color = textureLoad(styles, first + vec2u(2u + (index >> 1u), 0u), 0);
    return out;
}

fn side(start: vec2f, end: vec2f, point: vec2f) -> f32 {
    return (end.x - start.x) * (point.y - start.y) - (end.y - start.y) * (point.x - start.x);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    if in.more.x < ROUNDED {
        // Pixel art is flat within each texel, and blended only over the one pixel where two meet.
        let seam = round(in.point);
        let texel = seam + clamp((in.point - seam) * in.more.zw, vec2f(-0.5), vec2f(0.5));
        let place = clamp(texel, in.data.xy, in.data.zw) / vec2f(textureDimensions(page));
        return textureSampleLevel(page, filtering, place, 0.0) * in.color;
    }
    if in.more.x == SLICE {
        // Only the outer edge fades, so that slices meet with no seam.
        let centre = in.data.xy;
        let winding = sign(side(centre, in.data.zw, in.more.zw));
        let is_inside = side(centre, in.data.zw, in.point) * winding >= 0.0 && side(centre, in.more.zw, in.point) * winding < 0.0;
        let depth = side(in.data.zw, in.more.zw, in.point) * winding / distance(in.data.zw, in.more.zw);
        return in.color * select(0.0, saturate(depth * in.more.y + 0.5), is_inside);
    }
    let beyond = abs(in.point) - in.data.xy + in.data.z;
    var depth = in.data.z - length(max(beyond, vec2f(0.0))) - min(max(beyond.x, beyond.y), 0.0);
    if in.data.w > 0.0 {
        depth = min(depth, in.data.w - depth);
    }
    var coverage = saturate(depth * in.more.y + 0.5);
    if in.more.z > 0.0 {
        coverage *= smoothstep(0.0, 1.0, saturate(depth / in.more.z));
    }
    return in.color * coverage;
}

// For runs of plain pictures. A software rasteriser pays for every input and every branch in every pixel.
struct Plain {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn plain_vertex(in: Corner) -> Plain {
    let out = placed(in.index, in.places, in.angles, in.style);
    return Plain(out.position, out.point * textureLoad(styles, first_texel(in.style) + vec2u(4u, 0u), 0).zw, out.color);
}

@fragment
fn plain_fragment(in: Plain) -> @location(0) vec4f {
    return textureSample(page, filtering, in.place) * in.color;
}
