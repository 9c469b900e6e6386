//! `draw`: what `draw` handlers put in the draw list.

use glam::{Vec2, Vec3};
use reprise_luau::{Lua, Outcome};
use reprise_packages::Problem;
use reprise_scene::{Align, Brush, Color, Face, Lettering, Sheet, Spot, Stage};
use reprise_script::{
    Arguments, Checked, FONTS, Host, Named, OptionTable, PICTURES, Phase, region, shape, show, wrap_frame,
};

use crate::namespace::Namespace;

const WORLD_LAYER: f32 = 100.0;
const SCREEN_LAYER: f32 = 1000.0;
const MAX_TEXT: usize = 20_000;

pub(crate) fn install(draw: Namespace) {
    draw.add("sprite", sprite).add("rect", rect).add("circle", circle).add("line", line).add("path", path);
    draw.add("polygon", polygon)
        .add("shape", outline)
        .add("text", text)
        .add("measure", measure)
        .add("flashes", flashes);
}

/// The options that every call takes.
pub(crate) struct Call<'l> {
    pub options: OptionTable<'l>,
    pub brush: Brush,
    pub angle: f32,
    pub travel: Vec3,
    /// Whether it draws in a 3D world.
    is_3d: bool,
}

/// Reads the options for how something is painted.
pub(crate) fn brush(options: &mut OptionTable, layer: f32) -> Checked<Brush> {
    let screen = options.take("screen").flag()?;
    Ok(Brush {
        color: options.take("color").or(Color::WHITE, Named::color)?,
        color2: options.take("color2").optional(Named::color)?,
        alpha: options.take("alpha").or(1.0, Named::real)?,
        additive: options.take("additive").flag()?,
        layer: options.take("layer").or(if screen { SCREEN_LAYER } else { layer }, Named::real)?,
        parallax: options.take("parallax").or(if screen { 0.0 } else { 1.0 }, Named::real)?,
        stroke: options.take("stroke").or(0.0, Named::amount)?,
        soft: options.take("soft").or(0.0, Named::amount)?,
    })
}

/// Reads the options for how a picture is cut.
pub(crate) fn sheet(options: &mut OptionTable) -> Checked<Sheet> {
    let mut count = |name| options.take(name).or(1, |given| given.count(1..=4096));
    let sheet = Sheet { frames: count("frames")?, rows: count("rows")?, ..Sheet::default() };
    let region = options.take("region").or(sheet.region, region)?;
    let mut scale = options.take("scale").or(sheet.scale, Named::both_axes)?;
    if options.take("flip").flag()? {
        scale.x = -scale.x;
    }
    Ok(Sheet { region, scale, ..sheet })
}

impl<'l> Call<'l> {
    pub fn new(lua: &'l Lua, host: &Host, place: usize) -> Checked<Self> {
        if host.context.phase() != Phase::Drawing {
            let help = "draw from on(\"draw\", …) or from a kind's draw".to_string();
            return Err(Problem::new("draw can only be used while drawing").help(help));
        }
        let mut options = lua.named(place, "the options").options()?;
        let (layer, travel) = host.canvas.entity().unwrap_or((WORLD_LAYER, Vec3::ZERO));
        let (brush, angle) = (brush(&mut options, layer)?, options.take("angle").or(0.0, Named::real)?);
        let own = options.take("vel").optional(Named::vector)?.map(|vel| vel * reprise_geometry::DT);
        Ok(Self {
            options,
            brush,
            angle,
            travel: own.unwrap_or(if brush.parallax == 0.0 { Vec3::ZERO } else { travel }),
            is_3d: host.config.is_3d() && brush.parallax != 0.0,
        })
    }

    /// The middle of a box of that size whose `anchor` is at `pos`.
    fn anchored(&mut self, pos: Vec2) -> Checked<impl Fn(Vec2) -> Vec2 + use<>> {
        let (anchor, angle) = (self.options.take("anchor").or(Vec2::splat(0.5), Named::flat)?, self.angle);
        Ok(move |size: Vec2| pos + Vec2::from_angle(angle).rotate((0.5 - anchor) * size))
    }

    /// Where something at `pos` was when the tick began, and is now.
    pub fn places(&self, pos: Vec3) -> [Vec3; 2] {
        [pos - self.travel, pos]
    }

    /// The point of the 2D world at which something flat is drawn. Its travel becomes 2D too.
    fn flatten(&mut self, host: &Host, pos: Vec3) -> Vec2 {
        if !self.is_3d {
            return pos.truncate();
        }
        let (list, [from, to]) = (&host.context.stage.borrow().list, self.places(pos));
        let [from, to] = [list.camera[0].to_view(from, list.view), list.camera[1].to_view(to, list.view)];
        (self.travel, self.brush.alpha) = (to - from, if to.z > 0.0 { self.brush.alpha } else { 0.0 });
        to.truncate()
    }

    pub fn finish(self, host: &Host, paint: impl FnOnce(&mut Stage, &Brush, &dyn Fn(Vec2) -> Spot)) -> Outcome {
        self.options.finish()?;
        let stage = &mut *host.context.stage.borrow_mut();
        paint(stage, &self.brush, &|pos| Spot::new(pos, self.angle, self.travel.truncate()));
        if stage.list.is_full() { Err(Problem::new("one tick drew more than 4,000,000 things")) } else { Ok(0) }
    }
}

fn sprite(lua: &mut Lua, host: &Host) -> Outcome {
    let mut call = Call::new(lua, host, 3)?;
    let asset = host.files.given_asset(lua.named(1, "the picture"), PICTURES)?;
    let (pos, mut sheet) = (lua.named(2, "the position").vector()?, sheet(&mut call.options)?);
    sheet.size = call.options.take("size").optional(Named::both_axes)?;
    call.brush.color = call.options.take("tint").or(call.brush.color, Named::color)?;
    let frame = wrap_frame(call.options.take("frame").or(1.0, Named::number)?, sheet.frames);
    if call.is_3d {
        let at = (call.places(pos), [call.angle; 2]);
        return call.finish(host, |stage, brush, _| stage.picture_card(brush, at, &asset, &sheet, frame));
    }
    let middle = call.anchored(pos.truncate())?;
    call.finish(host, |stage, brush, at| {
        let picture = stage.picture(&asset);
        stage.list.sprite(brush, at(middle(sheet.extent(&picture).abs())), &picture, &sheet, frame);
    })
}

fn rect(lua: &mut Lua, host: &Host) -> Outcome {
    let (mut call, size) = (Call::new(lua, host, 3)?, lua.named(2, "the size").both_axes()?);
    let pos = call.flatten(host, lua.named(1, "the position").vector()?);
    let (middle, radius) = (call.anchored(pos)?, call.options.take("radius").or(0.0, Named::amount)?);
    call.finish(host, |stage, brush, at| stage.list.rect(brush, at(middle(size)), size, radius))
}

fn circle(lua: &mut Lua, host: &Host) -> Outcome {
    let (pos, radius) = (lua.named(1, "the position").vector()?, lua.named(2, "the radius").real()?.max(0.0));
    let (call, size) = (Call::new(lua, host, 3)?, Vec2::splat(radius * 2.0));
    if call.is_3d {
        let at = (call.places(pos), [0.0; 2]);
        return call.finish(host, |stage, brush, _| stage.card(brush, at, size, None));
    }
    call.finish(host, |stage, brush, at| stage.list.rect(brush, at(pos.truncate()), size, radius))
}

fn lines(host: &Host, mut call: Call, points: &[Vec3]) -> Outcome {
    let (is_3d, travel) = (call.is_3d, call.travel);
    let width = call.options.take("width").or(if is_3d { 0.04 } else { 2.0 }, Named::amount)?;
    call.finish(host, |stage, brush, at| {
        for ends in points.array_windows() {
            if is_3d {
                stage.rod(brush, *ends, width, travel);
            } else {
                stage.list.line(brush, at(Vec2::ZERO), ends.map(Vec3::truncate), width);
            }
        }
    })
}

fn line(lua: &mut Lua, host: &Host) -> Outcome {
    lines(host, Call::new(lua, host, 3)?, &[lua.named(1, "the start").vector()?, lua.named(2, "the end").vector()?])
}

fn path(lua: &mut Lua, host: &Host) -> Outcome {
    lines(host, Call::new(lua, host, 2)?, &lua.named(1, "the points").list(Named::vector)?)
}

fn polygon(lua: &mut Lua, host: &Host) -> Outcome {
    let corners = lua.named(1, "the points").list(Named::flat)?;
    Call::new(lua, host, 2)?.finish(host, |stage, brush, at| stage.list.polygon(brush, at(Vec2::ZERO), &corners))
}

fn outline(lua: &mut Lua, host: &Host) -> Outcome {
    let (shape, pos) = (shape(lua.named(1, "the shape"))?, lua.named(2, "the position").vector()?);
    let call = Call::new(lua, host, 3)?;
    if call.is_3d {
        return crate::scenery::solid(host, call, &shape, pos);
    }
    call.finish(host, |stage, brush, at| stage.list.shape(brush, at(pos.truncate()), &shape))
}

/// The text in the first argument, and how to set it.
fn lettering(lua: &Lua, host: &Host, options: &mut OptionTable) -> Checked<(String, Lettering)> {
    let given = lua.named(1, "the text");
    let text = if given.value.number().is_some() { show(lua, given.value, 0) } else { given.text()?.into() };
    if text.len() > MAX_TEXT {
        return Err(Problem::new("one text holds at most 20,000 bytes"));
    }
    let face = match options.take("font").optional(Named::text)?.as_deref() {
        None | Some("sans") => Face::Sans,
        Some("bold") => Face::Bold,
        Some("italic") => Face::Italic,
        Some(path) => {
            let help =
                |problem: Problem| problem.help("a font is \"sans\", \"bold\", \"italic\" or a file".to_string());
            let file = host.files.asset(path, host.context.author(lua), FONTS).map_err(help)?;
            if !host.context.stage.borrow().list.fonts.borrow_mut().load(&file) {
                return Err(Problem::new(format!("\"{path}\" cannot be read as a font")));
            }
            Face::File(file)
        }
    };
    let align = options.take("align").or(0, |given| given.choice(&["left", "center", "right"]))?;
    let align = [Align::Left, Align::Center, Align::Right][align];
    let size = options.take("size").or(20.0, |given| given.within(0.0..=4096.0))?.max(0.01) as f32;
    Ok((text, Lettering { face, size, width: options.take("width").optional(Named::amount)?, align }))
}

fn text(lua: &mut Lua, host: &Host) -> Outcome {
    let mut call = Call::new(lua, host, 3)?;
    let pos = call.flatten(host, lua.named(2, "the position").vector()?);
    let ((text, lettering), mut size) = (lettering(lua, host, &mut call.options)?, Vec2::ZERO);
    let anchor = call.options.take("anchor").or(Vec2::new(lettering.align.share(), 0.0), Named::flat)?;
    let shadow = call.options.take("shadow").optional(Named::color)?;
    call.finish(host, |stage, brush, at| {
        if let Some(color) = shadow {
            let dark = Brush { color, color2: None, additive: false, ..*brush };
            stage.list.text(&dark, at(pos + (lettering.size / 16.0).max(1.0)), &text, &lettering, anchor);
        }
        size = stage.list.text(brush, at(pos), &text, &lettering, anchor);
    })?;
    lua.give(size)
}

fn measure(lua: &mut Lua, host: &Host) -> Outcome {
    let (text, lettering) = lettering(lua, host, &mut Call::new(lua, host, 2)?.options)?;
    let size = host.context.stage.borrow().list.fonts.borrow_mut().layout(&text, &lettering).size;
    lua.give(size)
}

fn flashes(lua: &mut Lua, host: &Host) -> Outcome {
    crate::input::only_while_drawing(host, "draw.flashes")?;
    lua.give(host.context.stage.borrow().viewer.flashes)
}
