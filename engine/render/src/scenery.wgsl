// The 3D world: figures lit by the sun, the sky and point lights. Light adds up in linear colour.

const MAX_LIGHTS = 16u;
const BONES_PER_ROW = 512u;
const WRAPPED = 1.0;
const UNLIT = 2.0;
const CARD = 3.0;
const DISC = 4.0;

struct Frame {
    camera: mat4x4f,
    sun_camera: mat4x4f,
    // With how far through the tick this frame is.
    eye: vec4f,
    right: vec4f,
    up: vec4f,
    // The way to the sun, with the metres that a texel of the shadow map covers.
    sun: vec4f,
    sun_color: vec4f,
    sky: vec4f,
    ground: vec4f,
    // Its alpha is 0 if there is none.
    fog: vec4f,
    // Where fog begins and is whole, and how many lights there are.
    numbers: vec4f,
    // For each, its place with its range, and its colour.
    lights: array<vec4f, 2 * MAX_LIGHTS>,
}

struct Surface {
    color: vec4f,
    // With the alpha below which nothing shows.
    emission: vec4f,
    // Roughness, metal, and whether it is blended and two-sided.
    traits: vec4f,
    is_unlit: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var bones: texture_2d<f32>;
@group(1) @binding(0) var<uniform> surface: Surface;
@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var emission_map: texture_2d<f32>;
@group(1) @binding(3) var filtering: sampler;
@group(2) @binding(0) var shadows: texture_depth_2d;
@group(2) @binding(1) var comparing: sampler_comparison;

struct Vertex {
    @location(0) pos: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) bones: vec4u,
    @location(5) weights: vec4f,
    // The figure; see scenery.rs in the scene.
    @location(6) start: vec4f,
    @location(7) end: vec4f,
    @location(8) start_turn: vec4f,
    @location(9) end_turn: vec4f,
    @location(10) scale: vec4f,
    @location(11) tint: vec4f,
    @location(12) more: vec4f,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) place: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    // The mode, the glow, whether it is mirrored, and a disc's softness.
    @location(4) @interpolate(flat, either) traits: vec4f,
    // How much it adds to the picture, and how much it hides.
    @location(5) @interpolate(flat, either) cover: vec2f,
    // For a wrapped texture: the place and the normal in the shape's own frame.
    @location(6) own_place: vec3f,
    @location(7) own_normal: vec3f,
}

fn turned(turn: vec4f, way: vec3f) -> vec3f {
    return way + 2.0 * cross(turn.xyz, cross(turn.xyz, way) + turn.w * way);
}

fn linear(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045));
}

fn encoded(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color < vec3f(0.0031308));
}

fn placed(in: Vertex) -> Fragment {
    var rows = mat3x4f();
    for (var i = 0; i < 4; i++) {
        let bone = u32(in.scale.w) + in.bones[i];
        let first = vec2u(bone % BONES_PER_ROW * 3u, bone / BONES_PER_ROW);
        rows += mat3x4f(
            textureLoad(bones, first, 0),
            textureLoad(bones, first + vec2u(1u, 0u), 0),
            textureLoad(bones, first + vec2u(2u, 0u), 0),
        ) * in.weights[i];
    }
    // The cofactors of the whole scaling turn a normal rightly, however uneven it is.
    let x = rows[0].xyz * in.scale.x;
    let y = rows[1].xyz * in.scale.y;
    let z = rows[2].xyz * in.scale.z;
    let handedness = select(1.0, -1.0, dot(cross(x, y), z) < 0.0);
    let normal = in.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * handedness;
    let own = (vec4f(in.pos, 1.0) * rows) * in.scale.xyz;
    let end_turn = in.end_turn * select(1.0, -1.0, dot(in.start_turn, in.end_turn) < 0.0);
    let turn = normalize(mix(in.start_turn, end_turn, frame.eye.w));

    var out: Fragment;
    var arm = turned(turn, own);
    out.uv = in.uv;
    if in.end.w >= CARD {
        arm = frame.right.xyz * arm.x + frame.up.xyz * arm.y;
        out.uv = select(in.pos.xy * 2.0, mix(in.more.xy, in.more.zw, in.pos.xy * vec2f(1.0, -1.0) + 0.5), in.end.w == CARD);
    }
    out.place = mix(in.start.xyz, in.end.xyz, frame.eye.w) + arm;
    out.own_normal = normal / max(length(normal), 1e-30);
    out.normal = turned(turn, out.own_normal);
    out.own_place = own * in.more.x;
    // The tint is premultiplied, and has no alpha if it only adds light.
    let amount = select(1.0, in.tint.a, in.tint.a > 0.0);
    out.color = in.color * vec4f(linear(in.tint.rgb / amount), 1.0);
    out.cover = vec2f(amount, in.tint.a);
    out.traits = vec4f(in.end.w, in.start.w, handedness, in.more.x);
    return out;
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    var out = placed(in);
    out.position = frame.camera * vec4f(out.place, 1.0);
    return out;
}

@vertex
fn shadow(in: Vertex) -> @builtin(position) vec4f {
    return frame.sun_camera * vec4f(placed(in).place, 1.0);
}

fn sunlight(place: vec3f, normal: vec3f) -> f32 {
    let seen = (frame.sun_camera * vec4f(place + (normal * 1.8 + frame.sun.xyz) * frame.sun.w, 1.0)).xyz;
    let uv = seen.xy * vec2f(0.5, -0.5) + 0.5;
    let step = 0.75 / vec2f(textureDimensions(shadows));
    let lit = textureSampleCompareLevel(shadows, comparing, uv + step, seen.z)
        + textureSampleCompareLevel(shadows, comparing, uv - step, seen.z)
        + textureSampleCompareLevel(shadows, comparing, uv + vec2f(step.x, -step.y), seen.z)
        + textureSampleCompareLevel(shadows, comparing, uv + vec2f(-step.x, step.y), seen.z);
    // Shadows fade out toward the edge of the map.
    return mix(lit / 4.0, 1.0, smoothstep(0.9, 1.0, max(max(abs(seen.x), abs(seen.y)), seen.z)));
}

fn shaded(place: vec3f, normal: vec3f, color: vec3f) -> vec3f {
    let toward_eye = normalize(frame.eye.xyz - place);
    let sharpness = 2.0 / max(pow(surface.traits.x, 4.0), 0.004);
    let gloss = mix(vec3f(0.04), color, surface.traits.y) * (sharpness + 2.0) / 8.0;
    let matte = color * (1.0 - 0.7 * surface.traits.y);
    var light = color * mix(frame.ground.rgb, frame.sky.rgb, normal.y * 0.5 + 0.5);
    let facing = dot(normal, frame.sun.xyz);
    if facing > 0.0 {
        let glint = pow(saturate(dot(normal, normalize(frame.sun.xyz + toward_eye))), sharpness);
        light += (matte + gloss * glint) * frame.sun_color.rgb * facing * sunlight(place, normal);
    }
    for (var i = 0u; i < u32(frame.numbers.z); i++) {
        let lamp = frame.lights[2u * i];
        let way = lamp.xyz - place;
        let nearness = saturate(1.0 - length(way) / lamp.w);
        // A little of it wraps around, which stands in for what would bounce.
        let lit = saturate(dot(normal, way) / max(length(way), 1e-4) * 0.85 + 0.15);
        light += matte * frame.lights[2u * i + 1u].rgb * nearness * nearness * lit * 2.5;
    }
    return light;
}

fn texture_place(in: Fragment) -> vec2f {
    let leaning = abs(in.own_normal);
    let on_side = select(in.own_place.xy, in.own_place.zy, leaning.x > leaning.z) * vec2f(1.0, -1.0);
    let wrapped = select(on_side, in.own_place.xz, leaning.y >= max(leaning.x, leaning.z));
    return select(in.uv, wrapped + 0.5, in.traits.x == WRAPPED);
}

fn tinted(in: Fragment, uv: vec2f) -> vec4f {
    return surface.color * in.color * textureSample(color_map, filtering, uv);
}

// `side` is 1 for the front of a face and -1 for its back.
fn lit(in: Fragment, color: vec3f, emission: vec3f, side: f32) -> vec3f {
    // A mesh with no normals is flat-shaded.
    let face = normalize(cross(dpdy(in.place), dpdx(in.place)));
    if in.traits.x >= UNLIT || surface.is_unlit.x > 0.0 {
        return color;
    }
    let normal = select(face, normalize(in.normal) * side, dot(in.normal, in.normal) > 1e-6);
    let light = shaded(in.place, normal, color) + color * in.traits.y + emission;
    // Bright light rolls off instead of clipping.
    return select(light, 1.0 - 0.2 * exp((0.8 - light) / 0.2), light > vec3f(0.8));
}

fn fogged(in: Fragment, light: vec3f) -> vec4f {
    let fog = frame.fog.a * smoothstep(frame.numbers.x, frame.numbers.y, distance(in.place, frame.eye.xyz));
    // Added light fades to nothing, where a surface fades to the fog's colour.
    let seen = mix(encoded(saturate(light)), frame.fog.rgb * sign(in.cover.y), fog);
    return vec4f(seen * in.cover.x, in.cover.y);
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let uv = texture_place(in);
    let color = tinted(in, uv);
    let side = select(-1.0, 1.0, is_front) * in.traits.z;
    let light = lit(in, color.rgb, textureSample(emission_map, filtering, uv).rgb * surface.emission.rgb, side);
    if color.a < surface.emission.w || (side < 0.0 && surface.traits.w == 0.0) {
        discard;
    }
    return fogged(in, light) * select(1.0, color.a, surface.traits.z > 0.0);
}

@fragment
fn solid(in: Fragment) -> @location(0) vec4f {
    return fogged(in, lit(in, tinted(in, texture_place(in)).rgb, surface.emission.rgb, 1.0));
}

@fragment
fn card(in: Fragment) -> @location(0) vec4f {
    let color = tinted(in, in.uv);
    let depth = (1.0 - length(in.uv)) / max(in.traits.w, fwidth(length(in.uv)));
    return fogged(in, color.rgb) * color.a * select(1.0, smoothstep(0.0, 1.0, saturate(depth)), in.traits.x == DISC);
}
