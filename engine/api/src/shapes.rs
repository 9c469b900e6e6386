//! `point`, `circle`, `box`, `capsule`, `polygon` and `tile_layer`. A shape is a frozen table, and so is state like any other.

use reprise_luau::{Lua, Outcome, Value};
use reprise_script::{Arguments, Host, Named, shape};

use crate::namespace::Namespace;

pub(crate) fn install(globals: Namespace) {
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
    lua.give(table.frozen(lua))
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
    lua.named(1, "the radius").amount()?;
    lua.named(2, "the length").amount()?;
    give(lua, "capsule", &[("radius", lua.arg(1)), ("length", lua.arg(2))])
}

fn polygon(lua: &mut Lua, _: &Host) -> Outcome {
    let points = lua.list(lua.named(1, "the points").list(Named::flat)?.into_iter());
    give(lua, "polygon", &[("points", points.frozen(lua).into())])?;
    shape(lua.named(lua.height(), "the polygon"))?;
    Ok(1)
}

fn tile_layer(lua: &mut Lua, host: &Host) -> Outcome {
    let map = host.files.find(&lua.named(1, "the map").text()?, host.context.author(lua))?;
    let class = lua.named(3, "the class").optional(Named::text)?.unwrap_or_default();
    let id = host.files.tile_layer_id(&map, lua.named(2, "the layer"), &class)?;
    // Maps from before Tiled 1.2 number no layers.
    let layer = if id > 0 { f64::from(id).into() } else { lua.arg(2) };
    give(lua, "tiles", &[("map", lua.str(&map.name).into()), ("layer", layer), ("class", lua.arg(3))])
}
