//! Drawings are held to resvg, their twin.

use glam::{UVec2, Vec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::drawing::Drawing;
use crate::markup::parse;
use crate::picture::rasterise_tree;
use crate::{Bitmap, Picture};

/// The mean difference from resvg's pixels, in 255ths, and the share of values that differ by more than a quarter.
fn difference(svg: &[u8], scale: Vec2) -> (f64, f64) {
    let picture = Picture::from_svg(0, svg).unwrap();
    let size = (picture.size * scale).as_uvec2().max(UVec2::ONE);
    let twin = rasterise_tree(&parse(svg).unwrap(), size.as_vec2() / picture.size, Bitmap::new(size.x, size.y));
    let gaps: Vec<u8> = picture.rasterise(size).iter().zip(twin.iter()).map(|(a, b)| a.abs_diff(*b)).collect();
    let mean = |part: fn(&u8) -> f64| gaps.iter().map(part).sum::<f64>() / gaps.len() as f64;
    (mean(|gap| f64::from(*gap)), mean(|gap| f64::from(*gap > 64)))
}

fn svg(body: &str) -> Vec<u8> {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100">{body}</svg>"#).into()
}

fn is_drawing(svg: &[u8]) -> bool {
    Drawing::of(&parse(svg).unwrap()).is_some()
}

const STOPS: &str = r#"<stop stop-color="red"/><stop offset=".6" stop-color="lime" stop-opacity="0"/><stop offset="1" stop-color="blue"/>"#;
const STAR: &str = "M50 5L77 90L5 37H95L23 90Z";

#[test]
fn each_feature_of_a_drawing_looks_as_resvg_has_it() {
    let filled = |tag: &str, more: &str| {
        format!(
            r#"<{tag} id="g" {more}>{STOPS}</{tag}><rect width="100" height="90" fill="url(#g)" fill-opacity=".8"/>"#
        )
    };
    let clipped = |more: &str, inner: &str| {
        let area = r#"<rect width="100" height="100" fill="red" clip-path="url(#c)" transform="rotate(9)"/>"#;
        format!(r#"<clipPath id="c" {more}><path d="{STAR}" {inner}/></clipPath>{area}"#)
    };
    let stroked = |more: &str| format!(r#"<path d="{STAR}" fill="red" stroke="blue" stroke-width="12" {more}/>"#);
    for body in [
        filled("linearGradient", r#"gradientTransform="rotate(30)""#),
        filled("linearGradient", r#"x2=".3" spreadMethod="reflect""#),
        filled("linearGradient", r#"x2=".3" spreadMethod="repeat""#),
        filled("radialGradient", r#"fx=".3" fy=".4" fr=".1""#),
        filled("radialGradient", r#"gradientUnits="userSpaceOnUse" r="20" spreadMethod="repeat""#),
        clipped(r#"transform="scale(.8)""#, r#"transform="translate(20)""#),
        clipped("", r#"clip-rule="evenodd""#),
        stroked(r#"fill-rule="evenodd" stroke-opacity=".5""#),
        stroked(r#"paint-order="stroke" stroke-linejoin="round""#),
        stroked(r#"stroke-dasharray="20 25" stroke-dashoffset="7" stroke-linecap="square""#),
        stroked(r#"opacity=".5" transform="skewX(20)""#),
        stroked(r#"visibility="hidden""#),
        r#"<path d="M0 50H100" stroke="red" stroke-width="30"/>"#.into(),
        r#"<rect x="9.3" y="9.3" width="50" height="50" shape-rendering="crispEdges"/>"#.into(),
    ] {
        let (mean, far) = difference(&svg(&body), Vec2::new(2.0, 1.0));
        assert!(is_drawing(&svg(&body)) && mean < 1.0 && far < 0.005, "{mean}, {far}: {body}");
    }
}

#[test]
fn what_a_drawing_cannot_hold_is_left_to_resvg() {
    let star = |more: &str| format!(r#"<rect width="50" height="50" fill="lime"/><path d="{STAR}" {more}/>"#);
    let dot = r#"<circle cx="30" cy="30" r="20" fill="white"/>"#;
    for body in [
        format!(r#"<filter id="f"><feGaussianBlur stdDeviation="4"/></filter>{}"#, star(r#"filter="url(#f)""#)),
        format!(r#"<mask id="m">{dot}</mask>{}"#, star(r#"mask="url(#m)""#)),
        format!(r#"<pattern id="p" width=".5" height=".5">{dot}</pattern>{}"#, star(r#"fill="url(#p)""#)),
        format!(r#"<clipPath id="c">{dot}{}</clipPath>{}"#, star(""), star(r#"clip-path="url(#c)""#)),
        format!(r#"<linearGradient id="g" x2="0">{STOPS}</linearGradient>{}"#, star(r#"fill="url(#g)""#)),
        format!(r#"<radialGradient id="g" fx="1.4">{STOPS}</radialGradient>{}"#, star(r#"fill="url(#g)""#)),
        star(r#"style="mix-blend-mode: multiply""#),
        star(r#"stroke="red" stroke-width="1e7""#),
        r#"<circle r="1e9"/>"#.into(),
    ] {
        assert!(!is_drawing(&svg(&body)) && difference(&svg(&body), Vec2::ONE) == (0.0, 0.0), "{body}");
    }
}

#[test]
fn the_bundled_art_is_all_drawings_that_look_as_resvg_has_them() {
    let files = ["../../content", "../../scripts"].into_iter().flat_map(walkdir::WalkDir::new).flatten();
    let pictures: Vec<_> = files.filter(|it| it.path().extension().is_some_and(|it| it == "svg")).collect();
    assert!(pictures.len() > 100);
    for file in pictures {
        let bytes = std::fs::read(file.path()).unwrap();
        // At their own size, resvg would only approximate the thinnest lines.
        let (mean, far) = difference(&bytes, Vec2::splat(2.0));
        assert!(is_drawing(&bytes) && mean < 2.5 && far < 0.005, "{mean}, {far}: {}", file.path().display());
    }
}

#[test]
fn each_sort_of_jpeg_is_read() {
    let (colours, greys) = ([[200, 50, 20, 255], [20, 100, 220, 255]], [[50, 50, 50, 255], [200, 200, 200, 255]]);
    for (name, halves) in [("colour", colours), ("progressive", colours), ("cmyk", colours), ("grey", greys)] {
        let bytes = std::fs::read(format!("samples/{name}.jpg")).unwrap();
        let pixels = Picture::from_pixels(0, &bytes).unwrap().rasterise(UVec2::new(32, 16));
        for (seen, wanted) in [4, 28].map(|x| pixels[(x, 8)].0).into_iter().zip(halves) {
            assert!(seen.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) < 4), "{name}: {seen:?}");
        }
        assert!(Picture::from_pixels(0, &bytes[..40]).is_err_and(|cause| cause.contains("not a PNG or a JPEG")));
    }
}

const FORM: &str = "
    <radialGradient id='r' cx='?' fx='?' r='?' spreadMethod='repeat' gradientTransform='scale(? ?)'>
        <stop offset='?'/><stop offset='?' stop-color='red'/><stop offset='?' stop-opacity='?'/>
    </radialGradient>
    <linearGradient id='l' x1='?' x2='?' y2='?' gradientTransform='skewX(?)'>
        <stop offset='?'/><stop offset='?' stop-color='red'/>
    </linearGradient>
    <clipPath id='c'><rect x='?' width='?' height='?'/></clipPath>
    <g opacity='?' clip-path='url(#c)' transform='rotate(?) scale(? 1)'>
        <path d='M? ?C? ? ? ? ? ?Q? ? ? ?' fill='url(#r)' stroke='url(#l)' stroke-width='?'/>
    </g>";

fn number() -> impl Strategy<Value = f32> {
    let odd = prop::sample::select(&[0.0, 1.0, 1e-30, 1e-6, 1500.0, -1e7, 3e38][..]);
    prop_oneof![10 => 0.0..1.0f32, 1 => -1.0..0.0f32, 3 => 0.0..150.0f32, 1 => odd]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_numbers_make_a_drawing_panic(
        numbers in prop::collection::vec(number(), FORM.matches('?').count()),
        size in (1..300u32, 1..300u32),
    ) {
        let body = numbers.iter().fold(FORM.to_string(), |body, number| body.replacen('?', &number.to_string(), 1));
        if let Some(picture) = Picture::from_svg(0, &svg(&body)).ok().filter(|_| is_drawing(&svg(&body))) {
            prop_assert_eq!(picture.rasterise(size.into()).dimensions(), size);
        }
    }
}

/// Each level refers ten times to the one before.
fn pyramid(level: impl Fn(usize) -> String) -> String {
    (1..12).map(level).collect()
}

#[test]
fn a_picture_that_would_take_too_much_time_or_memory_is_refused_with_the_cause() {
    let cover = |more: &str| format!(r#"<rect width="100" height="100" {more}/>"#);
    let zigzag = "M0 0L1 1L2 0L3 1L4 0L5 1L6 0L7 1L8 0L9 1L10 0L11 1";
    let uses = pyramid(|n| format!("<g id='u{n}'>{}</g>", format!("<use href='#u{}'/>", n - 1).repeat(10)));
    let markers = pyramid(|n| format!("<marker id='m{n}'><path class='c{n}' d='{zigzag}'/></marker>"));
    let sheet = pyramid(|n| format!(".c{n} {{ marker-mid: url(#m{}) }}", n - 1));
    let patterns = pyramid(|n| {
        format!(
            "<pattern id='p{n}' width='1' height='1'><g fill='url(#p{})'>{}</g></pattern>",
            n - 1,
            cover("").repeat(10)
        )
    });
    let matrix = format!("<feConvolveMatrix order='300' kernelMatrix='{}'/>", "1 ".repeat(90_000));
    let chain: String =
        (1..300).map(|n| format!("<mask id='k{n}' mask='url(#k{})'>{}</mask>", n + 1, cover(""))).collect();
    // The header of a GIF of 60,000 pixels a side.
    let gif = "data:image/gif;base64,R0lGODlhYOpg6gAAAA==";
    let embedded = String::from_utf8(svg(&uses)).unwrap().replace('<', "%3C").replace('#', "%23").replace('"', "'");
    for (body, cause) in [
        (
            format!(
                "<pattern id='p' width='6e4' height='6e4' patternUnits='userSpaceOnUse'>{}</pattern>{}",
                cover(""),
                cover("fill='url(#p)'")
            ),
            "512 MiB",
        ),
        (
            format!("<filter id='f' x='-2' y='-2' width='5' height='5'>{matrix}</filter>{}", cover("filter='url(#f)'")),
            "3 s",
        ),
        ("<path d='M0 0H100V100H0Z' stroke='red' stroke-dasharray='1e-5'/>".into(), "3 s"),
        ("<path d='M0 0L1e20 1 5 5'/>".into(), "1e10"),
        // The library panics on this one.
        ("<path d='M50 3e38Q120 120 3e38 7' stroke='red' stroke-width='3e38'/>".into(), "a fault in the engine"),
        ("<circle r='1e38'/>".into(), "path segments"),
        ("<path d='M0 0A1e300 1e300 0 1 1 9 9'/>".into(), "path segments"),
        (uses, "path segments"),
        (format!("<style>{sheet}</style>{markers}"), "path segments"),
        (patterns, "path segments"),
        (
            format!(
                "<style>{} a {{ fill: red }}</style>{}{}",
                "g ".repeat(20).replacen('g', "b", 1),
                "<g>".repeat(60) + "<a/>",
                "</g>".repeat(60)
            ),
            "path segments",
        ),
        (chain, "nest more than"),
        (format!("<image width='9' height='9' href='{gif}'/>"), "60000 × 60000"),
        (format!(r#"<image width="9" height="9" href="data:image/svg+xml,{embedded}"/>"#), "within it"),
    ] {
        let refusal = Picture::of_file("a.svg", 0, &svg(&body)).err().unwrap_or_default();
        assert!(refusal.contains(cause), "{refusal:?}: {}", &body[..body.len().min(200)]);
    }
}

#[test]
fn a_picture_that_is_too_costly_when_enlarged_is_drawn_smaller() {
    let tile = "<pattern id='p' width='4000' height='4000' patternUnits='userSpaceOnUse'><rect width='50' height='100' fill='red'/></pattern>";
    let picture =
        Picture::from_svg(0, &svg(&format!("{tile}<rect width='100' height='100' fill='url(#p)'/>"))).unwrap();
    // At this size the tile alone would take 100 GB.
    let pixels = picture.rasterise(UVec2::new(4000, 400));
    assert_eq!([1000, 3000].map(|x| pixels[(x, 200)].0), [[255, 0, 0, 255], [0; 4]]);
}
