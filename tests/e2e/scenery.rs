//! 3D pictures, read back from screenshots. The models in `tests/models` are Blender's own exports.

use image::RgbImage;

use crate::{Desk, names_in, repository};

/// From 10 metres along z, this view shows 40 pixels to the metre around the origin.
const FROM_THE_FRONT: &str =
    "game { dimensions = 3, view = vec(400, 400), camera = { offset = vec(0, 0, 10), fov = 2 * math.atan(0.5) } }\n";

fn desk(main: &str) -> Desk {
    let desk = Desk::new();
    desk.package("g", "", &format!("{FROM_THE_FRONT}{main}"));
    for name in names_in("tests/models") {
        desk.write(&format!("g/{name}"), std::fs::read(repository(&format!("tests/models/{name}"))).unwrap());
    }
    desk
}

fn picture(main: &str, ticks: u32) -> RgbImage {
    let desk = desk(main);
    assert_eq!(desk.run(&format!("run g --ticks {ticks} --screenshot g.png")).ok().err, "");
    image::open(desk.path("g.png")).unwrap().into_rgb8()
}

fn at(picture: &RgbImage, x: f32, y: f32) -> [u8; 3] {
    picture.get_pixel((200.0 + x * 40.0) as u32, (200.0 - y * 40.0) as u32).0
}

/// Which of red, green and blue are bright at a point of the plane where z is 0.
fn hue(picture: &RgbImage, x: f32, y: f32) -> String {
    at(picture, x, y).iter().zip(['r', 'g', 'b']).filter(|(part, _)| **part > 100).map(|(_, name)| name).collect()
}

#[test]
fn textures_node_animation_and_skins_show_as_they_were_made() {
    let shown = picture(
        "kind 'slider' { model = 'slide.glb', animation = 'slide' }
        kind 'bar' { model = 'bend.glb', animation = 'bend', animation_time = 1 }
        on('start', function() spawn('slider', { pos = vec(-1, -3, 0) }); spawn('bar', { pos = vec(3, 0, 0) }) end)
        on('draw', function() draw.model('quad.gltf', vec(-2, 2, 0)) end)",
        30,
    );
    assert_eq!([hue(&shown, -2.5, 2.0), hue(&shown, -1.5, 2.0)], ["r", "b"]);
    assert_eq!([hue(&shown, -1.0, -3.0), hue(&shown, 0.0, -3.0)], ["", "g"]);
    assert_eq!([hue(&shown, 3.0, 0.5), hue(&shown, 3.8, 1.0), hue(&shown, 3.0, 1.8)], ["rg", "rg", ""]);
}

#[test]
fn shadows_lights_fog_and_the_flat_layers_each_leave_their_mark() {
    let scene = |fog: &str| {
        let main = format!(
            "on('draw', function()
                draw.atmosphere {{ sun = vec(1, 0, -1), sky = 'black', ground = 'black', fog = {fog}, fog_from = 1, fog_to = 2 }}
                draw.shape(box(8, 8, 0.02), vec(0, 0, 0))
                draw.shape(box(1, 1, 1), vec(-2, 0, 2), {{ color = 'blue' }})
                draw.shape(box(1, 1, 1), vec(-2, 2, 2))
                draw.light(vec(0, 2, 0.4), {{ color = 'red', range = 1.2 }})
                draw.rect(vec(200, 200), 400, {{ screen = true, layer = -1, color = 'lime' }})
                draw.rect(vec(200, 320), 20, {{ screen = true, color = 'magenta' }})
            end)"
        );
        picture(&main, 0)
    };
    let clear = scene("false");
    let places = [(2.0, 0.0), (0.0, 0.0), (0.0, 2.0), (-2.6, 0.0), (4.6, 0.0), (0.0, -3.0)];
    assert_eq!(places.map(|(x, y)| hue(&clear, x, y)), ["rgb", "", "r", "b", "g", "rb"]);
    assert_eq!(at(&scene("'#ffff00'"), 2.0, 0.0), [255, 255, 0]);
}

#[test]
fn a_damaged_model_is_named_and_never_a_crash() {
    let desk = desk("");
    let source = std::fs::read_to_string(desk.path("g/quad.gltf")).unwrap();
    desk.write("secret.bin", [0; 999]).write("g/quad.gltf", source.replace("quad.bin", "../secret.bin"));
    desk.run("check g").fails(1, "not in its package\n  --> g/quad.gltf");
    // Each number of a skinned and animated model in turn becomes one that is wrong there.
    let whole = std::fs::read(desk.path("g/bend.glb")).unwrap();
    let end = 20 + u32::from_le_bytes(whole[12..16].try_into().unwrap()) as usize;
    for (place, digit) in
        (20..end).filter(|place| whole[*place].is_ascii_digit()).flat_map(|it| [(it, b'0'), (it, b'1'), (it, b'9')])
    {
        let mut bytes = whole.clone();
        bytes[place] = digit;
        desk.write(&format!("g/damaged/{place}_{digit}.glb"), bytes);
    }
    let checked = desk.run("check g").fails(1, "g/damaged/");
    assert!(!checked.err.contains("panicked"), "{}", checked.err);
}

#[test]
fn a_mirrored_shape_shows_its_outside() {
    // The small ball is inside the cube, and would show through one that was inside out.
    let shown = picture(
        "kind 'cube' { shape = box(2, 2, 2), fill = 'red' }
        kind 'core' { shape = circle(0.5), fill = 'lime' }
        on('start', function()
            for x, scale in { [-2] = vec(1, 1, 1), [2] = vec(-1, 1, 1) } do
                spawn('cube', { pos = vec(x, 0, 0), scale = scale })
                spawn('core', { pos = vec(x, 0, 0) })
            end
        end)",
        0,
    );
    assert_eq!([hue(&shown, -2.0, 0.0), hue(&shown, 2.0, 0.0)], ["r", "r"]);
}
