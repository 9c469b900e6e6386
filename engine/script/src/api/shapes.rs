//! `point`, `circle`, `box`, `capsule`, `polygon` and `tile_layer`. A shape is a frozen table, and so is state like any other.

use super::Library;
use crate::arguments::Named;
use crate::fields::shape;
use crate::host::Host;
use crate::luau::{Lua, Outcome, Value};

pub(super) fn install(globals: Library) {
    globals
        .add("point", point)
        .add("circle", circle)
        .add("box", rectangle)
        .add("capsule", capsule)
        .add("polygon", polygon);
    globals.add("tile_layer", tile_layer);
}

fn give<'l>(lua: &'l Lua, form: &str, parts: &[(&str, Value<'l>)]) -> Outcome {
    let table = lua.record(&[&[("type", lua.str(form).into())], parts].concat());
    lua.give(table.set_frozen(lua, true))
}

fn point(lua: &mut Lua, _: &Host) -> Outcome {
    give(lua, "point", &[])
}

fn circle(lua: &mut Lua, _: &Host) -> Outcome {
    lua.named(1, "the radius").amount()?;
    give(lua, "circle", &[("radius", lua.arg(1))])
}

fn rectangle(lua: &mut Lua, _: &Host) -> Outcome {
    let (width, height) = (lua.named(1, "the width").amount()?, lua.named(2, "the height").amount()?);
    give(lua, "box", &[("size", glam::vec3(width, height, lua.named(3, "the depth").or(0.0, Named::amount)?).into())])
}

fn capsule(lua: &mut Lua, _: &Host) -> Outcome {
    lua.named(1, "the radius").amount().and(lua.named(2, "the length").amount())?;
    give(lua, "capsule", &[("radius", lua.arg(1)), ("length", lua.arg(2))])
}

fn polygon(lua: &mut Lua, _: &Host) -> Outcome {
    let points = lua.list(lua.named(1, "the points").list(Named::flat)?.into_iter());
    give(lua, "polygon", &[("points", points.set_frozen(lua, true).into())])?;
    shape(lua.named(lua.height(), "the polygon")).map(|_| 1)
}

fn tile_layer(lua: &mut Lua, host: &Host) -> Outcome {
    let (package, path) = host.find_file(&lua.named(1, "the map").text()?, host.author(lua))?.id.clone();
    let class = lua.named(3, "the class").optional(Named::text)?.unwrap_or_default();
    let (id, _) = host.find_tile_layer((package, &path), lua.named(2, "the layer"), &class)?;
    let map = lua.str(format!("{}:{path}", host.program.package(package).id()));
    // Maps from before Tiled 1.2 number no layers.
    give(
        lua,
        "tiles",
        &[
            ("map", map.into()),
            ("layer", if id > 0 { f64::from(id).into() } else { lua.arg(2) }),
            ("class", lua.arg(3)),
        ],
    )
}
