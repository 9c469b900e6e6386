//! An SVG of paths, gradients, opacity and simple clips, which most game art is. Vello rasterises that about five
//! times as fast as resvg, but knows nothing of SVG's filters, masks, patterns or images.

use glam::Vec2;
use resvg::tiny_skia::{self, PathSegment, Transform};
use resvg::usvg::{self, Node};
use vello_cpu::kurbo::{Affine, BezPath, PathEl, Point};
use vello_cpu::peniko::{Color, Extend, Fill, Gradient, InterpolationAlphaSpace};
use vello_cpu::{PixmapMut, RenderContext, Resources};

use crate::Bitmap;

/// Vello's work grows with a curve's length even outside the picture, so all must lie within this many of its sizes.
const MAX_REACH: f32 = 16.0;
/// No number that places a gradient is larger than this.
const TAME: f32 = 1e6;

/// A path, and the way from its units to the picture's.
struct Outline {
    path: tiny_skia::Path,
    transform: Transform,
    rule: Fill,
    is_smooth: bool,
}

enum Step {
    Paint {
        outline: Outline,
        stroke: Option<Box<tiny_skia::Stroke>>,
        paint: usvg::Paint,
        opacity: f32,
    },
    /// Begins a layer.
    Enter {
        clip: Option<Outline>,
        opacity: f32,
    },
    Leave,
}

pub(crate) struct Drawing {
    steps: Vec<Step>,
    reach: f32,
}

impl Drawing {
    /// `None` if the SVG has more in it than a drawing can.
    pub fn of(tree: &usvg::Tree) -> Option<Self> {
        let mut drawing = Self { steps: Vec::new(), reach: MAX_REACH * tree.size().width().max(tree.size().height()) };
        drawing.add_group(tree.root(), Transform::identity())?;
        drawing.steps.shrink_to_fit();
        Some(drawing)
    }

    fn add_group(&mut self, group: &usvg::Group, outer: Transform) -> Option<()> {
        if group.mask().is_some() || !group.filters().is_empty() || group.blend_mode() != usvg::BlendMode::Normal {
            return None;
        }
        let transform = outer.pre_concat(group.transform());
        if group.should_isolate() {
            let clip = match group.clip_path() {
                Some(clip) if clip.clip_path().is_some() => return None,
                Some(clip) => Some(self.only_outline(clip.root(), transform.pre_concat(clip.transform()))?),
                None => None,
            };
            self.steps.push(Step::Enter { clip, opacity: group.opacity().get() });
        }
        for node in group.children() {
            match node {
                Node::Group(group) => self.add_group(group, transform)?,
                Node::Path(path) if path.is_visible() => self.add_path(path, transform)?,
                Node::Path(_) => {}
                Node::Image(_) | Node::Text(_) => return None,
            }
        }
        if group.should_isolate() {
            self.steps.push(Step::Leave);
        }
        Some(())
    }

    fn add_path(&mut self, path: &usvg::Path, transform: Transform) -> Option<()> {
        let fill = path.fill().map(|fill| (fill.paint(), fill.opacity(), None));
        let stroke = path.stroke().map(|it| (it.paint(), it.opacity(), Some(Box::new(it.to_tiny_skia()))));
        let parts = if path.paint_order() == usvg::PaintOrder::FillAndStroke { [fill, stroke] } else { [stroke, fill] };
        for (paint, opacity, stroke) in parts.into_iter().flatten() {
            let outline = self.outline(path, transform).filter(|_| can_paint(paint, transform))?;
            let outline = Outline { rule: if stroke.is_some() { Fill::NonZero } else { outline.rule }, ..outline };
            self.steps.push(Step::Paint { outline, stroke, paint: paint.clone(), opacity: opacity.get() });
        }
        Some(())
    }

    fn only_outline(&self, group: &usvg::Group, transform: Transform) -> Option<Outline> {
        match group.children() {
            [Node::Path(path)] if path.is_visible() && path.fill().is_some() => self.outline(path, transform),
            [Node::Group(it)] if it.clip_path().is_none() => {
                self.only_outline(it, transform.pre_concat(it.transform()))
            }
            _ => None,
        }
    }

    fn outline(&self, path: &usvg::Path, transform: Transform) -> Option<Outline> {
        let rim = path.stroke().map_or(0.0, |it| it.width().get() * it.miterlimit().get());
        let covered = path.data().bounds().outset(rim, rim)?.transform(transform)?;
        let is_even_odd = path.fill().is_some_and(|fill| fill.rule() == usvg::FillRule::EvenOdd);
        let edges = [covered.left(), covered.top(), covered.right(), covered.bottom()];
        edges.iter().all(|edge| edge.abs() <= self.reach).then(|| Outline {
            path: path.data().clone(),
            transform,
            rule: if is_even_odd { Fill::EvenOdd } else { Fill::NonZero },
            is_smooth: path.rendering_mode().use_shape_antialiasing(),
        })
    }

    /// Fills `bitmap`, at `scale` pixels to the unit.
    pub fn rasterise(&self, scale: Vec2, mut bitmap: Bitmap) -> Bitmap {
        let (width, height) = (bitmap.width() as u16, bitmap.height() as u16);
        let mut context = RenderContext::new(width, height);
        for step in &self.steps {
            match step {
                Step::Paint { outline, stroke, paint, opacity } => {
                    let resolution = outline.place(scale, &mut context);
                    set_paint(&mut context, paint, *opacity);
                    let area = match stroke {
                        Some(stroke) => stroked(&outline.path, stroke, resolution).as_ref().map(curves),
                        None => Some(curves(&outline.path)),
                    };
                    if let Some(area) = &area {
                        context.fill_path(area);
                    }
                }
                Step::Enter { clip, opacity } => {
                    if let Some(clip) = clip {
                        clip.place(scale, &mut context);
                    }
                    let clip_path = clip.as_ref().map(|it| curves(&it.path));
                    context.push_layer(clip_path.as_ref(), None, Some(*opacity), None, None);
                }
                Step::Leave => context.pop_layer(),
            }
        }
        context.flush();
        if let Some(target) = PixmapMut::new(width, height, &mut bitmap) {
            context.render(target, &mut Resources::new());
        }
        bitmap
    }
}

impl Outline {
    /// Readies `context` for it. Returns the pixels to one of its units.
    fn place(&self, scale: Vec2, context: &mut RenderContext) -> f32 {
        let transform = self.transform.post_scale(scale.x, scale.y);
        context.set_transform(affine(transform));
        context.set_fill_rule(self.rule);
        context.set_aliasing_threshold((!self.is_smooth).then_some(127));
        tiny_skia::PathStroker::compute_resolution_scale(&transform)
    }
}

/// The area that a stroke covers.
fn stroked(path: &tiny_skia::Path, stroke: &tiny_skia::Stroke, resolution: f32) -> Option<tiny_skia::Path> {
    match &stroke.dash {
        Some(dash) => path.dash(dash, resolution)?.stroke(stroke, resolution),
        None => path.stroke(stroke, resolution),
    }
}

fn affine(it: Transform) -> Affine {
    Affine::new([it.sx, it.ky, it.kx, it.sy, it.tx, it.ty].map(f64::from))
}

fn curves(path: &tiny_skia::Path) -> BezPath {
    let at = |point: tiny_skia::Point| Point::from((point.x, point.y));
    let converted = path.segments().map(|segment| match segment {
        PathSegment::MoveTo(end) => PathEl::MoveTo(at(end)),
        PathSegment::LineTo(end) => PathEl::LineTo(at(end)),
        PathSegment::QuadTo(pull, end) => PathEl::QuadTo(at(pull), at(end)),
        PathSegment::CubicTo(first, second, end) => PathEl::CurveTo(at(first), at(second), at(end)),
        PathSegment::Close => PathEl::ClosePath,
    });
    converted.collect()
}

/// Vello paints a gradient of next to no length in the wrong colour, and panics where its numbers overflow.
fn can_paint(paint: &usvg::Paint, transform: Transform) -> bool {
    let (start, length, base): (_, _, &usvg::BaseGradient) = match paint {
        usvg::Paint::Color(_) => return true,
        usvg::Paint::LinearGradient(it) => {
            let start = Vec2::new(it.x1(), it.y1());
            (start, start.distance(Vec2::new(it.x2(), it.y2())), it)
        }
        usvg::Paint::RadialGradient(it) => {
            let focus = Vec2::new(it.fx(), it.fy());
            (focus, it.r().get() * 0.99 - it.fr().get() - focus.distance(Vec2::new(it.cx(), it.cy())), it)
        }
        usvg::Paint::Pattern(_) => return false,
    };
    let is_tame = |it: Transform| [it.sx, it.ky, it.kx, it.sy, it.tx, it.ty].iter().all(|part| part.abs() < TAME);
    let forth = transform.pre_concat(base.transform()).pre_translate(start.x, start.y).pre_scale(length, length);
    let is_sound = (1e-3..TAME).contains(&length) && is_tame(forth) && forth.invert().is_some_and(is_tame);
    is_sound && base.color_interpolation() == usvg::ColorInterpolation::SRGB
}

fn set_paint(context: &mut RenderContext, paint: &usvg::Paint, opacity: f32) {
    let faded = |it: usvg::Color, own: f32| Color::from_rgb8(it.red, it.green, it.blue).with_alpha(own * opacity);
    let (shape, base): (_, &usvg::BaseGradient) = match paint {
        usvg::Paint::Color(color) => return context.set_paint(faded(*color, 1.0)),
        usvg::Paint::LinearGradient(it) => (Gradient::new_linear((it.x1(), it.y1()), (it.x2(), it.y2())), it),
        usvg::Paint::RadialGradient(it) => {
            (Gradient::new_two_point_radial((it.fx(), it.fy()), it.fr().get(), (it.cx(), it.cy()), it.r().get()), it)
        }
        usvg::Paint::Pattern(_) => unreachable!("a drawing has none"),
    };
    let stop = |stop: &usvg::Stop| (stop.offset().get(), faded(stop.color(), stop.opacity().get()));
    let gradient = shape.with_stops(&base.stops().iter().map(stop).collect::<Vec<_>>()[..]);
    let gradient = gradient.with_extend(match base.spread_method() {
        usvg::SpreadMethod::Pad => Extend::Pad,
        usvg::SpreadMethod::Reflect => Extend::Reflect,
        usvg::SpreadMethod::Repeat => Extend::Repeat,
    });
    context.set_paint(gradient.with_interpolation_alpha_space(InterpolationAlphaSpace::Unpremultiplied));
    context.set_paint_transform(affine(base.transform()));
}
