//! What an SVG would take to rasterise, worked out beforehand, since neither rasteriser can be stopped. The walk follows
//! resvg's own. Its rates err on the slow side, and only their order of magnitude matters.

use glam::Vec2;
use resvg::tiny_skia::{self, Rect, Transform};
use resvg::usvg::filtra_types::Primitive;
use resvg::usvg::{self, Node};

use crate::MAX_SIDE;

const MAX_NANOSECONDS: f64 = 3e9;
const MAX_BYTES: f64 = (512 << 20) as f64;
/// Past this, in the picture's own units, the rasterisers' arithmetic overflows.
const MAX_COORDINATE: f32 = 1e10;
const MAX_DEPTH: usize = 256;

/// Nanoseconds for each node, for each segment or dash, and for each pixel along an edge.
const NODE: f64 = 2000.0;
const SEGMENT: f64 = 300.0;
const EDGE: f64 = 30.0;
/// Nanoseconds for each pixel of a flat colour, of a gradient or a layer, and of a resampled picture.
const FLAT: f64 = 1.0;
const BLENDED: f64 = 6.0;
const SAMPLED: f64 = 40.0;
/// Vello fills pixels this many times as fast as resvg.
const VELLO: f64 = 6.0;

/// How the work grows with the picture's size.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    /// Nanoseconds at any size, for each unit of scale, and for each unit of its square.
    time: [f64; 3],
    /// The most bytes at once for each unit of the scale's square.
    bytes: f64,
}

/// Where something is drawn.
#[derive(Clone, Copy)]
struct Canvas {
    transform: Transform,
    size: Vec2,
    /// Of this and of the layers around it.
    bytes: f64,
    depth: usize,
}

struct Estimate {
    cost: Cost,
    /// A filter's layer is cut to this size.
    largest_layer: Vec2,
}

type Walked = Result<(), String>;

fn area(size: Vec2) -> f64 {
    size.as_dvec2().element_product()
}

impl Canvas {
    fn through(self, transform: Transform) -> Self {
        Self { transform: self.transform.pre_concat(transform), depth: self.depth + 1, ..self }
    }

    /// The size of a box as it is drawn.
    fn extent(self, bounds: Rect) -> Result<Vec2, String> {
        let edges = bounds.transform(self.transform).map(|it| [it.left(), it.top(), it.right(), it.bottom()]);
        let edges = edges.filter(|edges| edges.iter().all(|edge| edge.abs() <= MAX_COORDINATE));
        let [left, top, right, bottom] = edges.ok_or("a shape in it reaches past 1e10")?;
        Ok(Vec2::new(right - left, bottom - top))
    }
}

impl Estimate {
    fn spend(&mut self, fixed: f64, along_edges: f64, on_pixels: f64) -> Walked {
        for (sum, more) in self.cost.time.iter_mut().zip([fixed, along_edges, on_pixels]) {
            *sum += more;
        }
        // This also ends the walk, however often it comes back to the same nodes.
        if self.cost.time[0] <= MAX_NANOSECONDS { Ok(()) } else { Err(too_slow()) }
    }

    /// That many more buffers of a size, to draw on.
    fn layer(&mut self, outer: Canvas, size: Vec2, buffers: f64) -> Canvas {
        let bytes = outer.bytes + 4.0 * buffers * area(size);
        self.cost.bytes = self.cost.bytes.max(bytes);
        self.cost.time[2] += BLENDED * area(size);
        Canvas { size, bytes, depth: outer.depth + 1, ..outer }
    }

    fn group(&mut self, group: &usvg::Group, outer: Canvas) -> Walked {
        let mut canvas = outer.through(group.transform());
        self.spend(NODE, 0.0, 0.0)?;
        if canvas.depth > MAX_DEPTH {
            return Err("its elements and references nest too deep".into());
        }
        if let Some(bounds) = group.layer_bounding_box().filter(|_| group.should_isolate()) {
            let limit = if group.filters().is_empty() { canvas.size } else { self.largest_layer };
            canvas = self.layer(canvas, canvas.extent(bounds.to_rect())?.min(limit), 1.0);
        }
        for node in group.children() {
            match node {
                Node::Group(group) => self.group(group, canvas)?,
                Node::Path(path) => self.path(path, canvas)?,
                Node::Image(image) => self.image(image, canvas)?,
                Node::Text(text) => self.group(text.flattened(), canvas)?,
            }
        }
        for filter in group.filters() {
            self.filter(filter, canvas)?;
        }
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            canvas = self.layer(canvas, canvas.size, 1.25);
            self.group(clip.root(), canvas.through(clip.transform()))?;
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            canvas = self.layer(canvas, canvas.size, 1.25);
            self.group(mask.root(), canvas)?;
        }
        Ok(())
    }

    fn filter(&mut self, filter: &usvg::filter::Filter, canvas: Canvas) -> Walked {
        // Buffers are used again, unless one step takes in many results.
        let widest = filter.nodes().iter().map(|node| node.inputs.len()).max().unwrap_or(0);
        let canvas = self.layer(canvas, canvas.size, (filter.nodes().len().min(widest + 8) + 1) as f64);
        for node in filter.nodes() {
            let rate = match &node.primitive {
                Primitive::ConvolveMatrix(matrix) => 3.0 * matrix.kernel.len() as f64,
                Primitive::Turbulence(noise) => 15.0 * f64::from(noise.num_octaves.clamp(1, 24)),
                Primitive::Image(root) => {
                    self.group(root, canvas)?;
                    0.0
                }
                _ => BLENDED * node.inputs.len() as f64,
            };
            self.spend(NODE, 0.0, (2.0 * BLENDED + rate) * area(canvas.size))?;
        }
        Ok(())
    }

    fn image(&mut self, image: &usvg::Image, canvas: Canvas) -> Walked {
        let size = Vec2::new(image.size().width(), image.size().height());
        if let usvg::ImageKind::SVG(tree) = image.kind() {
            let layer = self.layer(canvas, canvas.size, 1.0);
            return self.group(tree.root(), layer);
        } else if size.max_element() > MAX_SIDE as f32 {
            return Err(format!("a picture within it is {} × {}; the limit is {MAX_SIDE} a side", size.x, size.y));
        }
        // It is decoded each time that it is drawn.
        let shown = canvas.extent(image.bounding_box())?.min(canvas.size);
        self.spend(NODE + 20.0 * area(size), 0.0, SAMPLED * area(shown))
    }

    fn path(&mut self, path: &usvg::Path, canvas: Canvas) -> Walked {
        let covered = area(canvas.extent(path.stroke_bounding_box().unwrap_or(path.data().bounds()))?.min(canvas.size));
        let segments = path.data().len() as f64;
        let (scale_x, scale_y) = canvas.transform.get_scale();
        let steps =
            path.data().points().array_windows().map(|[a, b]: &[tiny_skia::Point; 2]| f64::from(a.distance(*b)));
        let (length, shown) = steps.fold((0.0, 0.0), |(length, shown), step| {
            (length + step, shown + (step * f64::from(scale_x.max(scale_y))).min(canvas.size.element_sum().into()))
        });
        if let Some(fill) = path.fill() {
            self.spend(NODE + SEGMENT * segments, EDGE * shown, 0.0)?;
            self.paint(fill.paint(), covered, canvas)?;
        }
        if let Some(stroke) = path.stroke() {
            let period = stroke.dasharray().map(|all| f64::from(all.iter().sum::<f32>()) / all.len() as f64);
            let pieces = segments + period.map_or(0.0, |period| length / period);
            let width = f64::from((stroke.width().get() * scale_x.max(scale_y)).min(canvas.size.element_sum()));
            self.spend(NODE + 4.0 * SEGMENT * pieces, 2.0 * EDGE * (shown + pieces * width), 0.0)?;
            self.paint(stroke.paint(), covered.min((shown + pieces * width) * width), canvas)?;
        }
        Ok(())
    }

    fn paint(&mut self, paint: &usvg::Paint, pixels: f64, canvas: Canvas) -> Walked {
        let stops = match paint {
            usvg::Paint::Color(_) => return self.spend(0.0, 0.0, FLAT * pixels),
            usvg::Paint::LinearGradient(gradient) => gradient.stops().len(),
            usvg::Paint::RadialGradient(gradient) => gradient.stops().len(),
            usvg::Paint::Pattern(pattern) => {
                // The whole tile is drawn, however little of it shows.
                let (x, y) = canvas.transform.pre_concat(pattern.transform()).get_scale();
                let tile = Vec2::new(pattern.rect().width() * x, pattern.rect().height() * y);
                let layer = self.layer(canvas, tile, 1.0);
                self.group(pattern.root(), Canvas { transform: Transform::from_scale(x, y), ..layer })?;
                return self.spend(0.0, 0.0, SAMPLED * pixels);
            }
        };
        self.spend(SEGMENT * stops as f64, 0.0, (BLENDED + stops as f64 / 4.0) * pixels)
    }
}

fn too_slow() -> String {
    "it would take more than 3 s or 512 MiB to draw; make its patterns, filters or dashes simpler".into()
}

impl Cost {
    /// Refuses a picture that could not be drawn at its own size, or at 512 pixels a side if that is less.
    pub fn of(tree: &usvg::Tree) -> Result<Self, String> {
        let size = Vec2::new(tree.size().width(), tree.size().height());
        let mut estimate = Estimate { cost: Self::default(), largest_layer: 5.0 * size };
        estimate.group(tree.root(), Canvas { transform: Transform::identity(), size, bytes: 0.0, depth: 0 })?;
        let is_within = estimate.cost.allows(f64::from(512.0 / size.max_element()).min(1.0));
        if is_within { Ok(estimate.cost) } else { Err(too_slow()) }
    }

    /// The same picture's, for Vello, whose layers take next to no memory.
    pub fn with_vello(self) -> Self {
        Self { time: [self.time[0], self.time[1] / VELLO, self.time[2] / VELLO], bytes: 0.0 }
    }

    /// The part of the time that depends on the scale.
    pub fn seconds_for_scale(self, scale: f64) -> f64 {
        (self.time[1] + self.time[2] * scale) * scale / 1e9
    }

    /// Whether it can be drawn at that many pixels to the unit.
    pub fn allows(&self, scale: f64) -> bool {
        let [fixed, along_edges, on_pixels] = self.time;
        fixed + scale * (along_edges + scale * on_pixels) <= MAX_NANOSECONDS && self.bytes * scale * scale <= MAX_BYTES
    }
}
