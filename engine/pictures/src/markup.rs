//! Parses an SVG, once its markup has been found to be of a size that can be parsed. usvg copies what `use`, markers and
//! patterns refer to, so a few lines can stand for billions of shapes, and it cannot be stopped once it has begun.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use resvg::usvg::roxmltree::{self, Node, NodeId};
use resvg::usvg::{self, ImageKind};
use svgtypes::{Length, LengthUnit, PathSegment};

/// In path segments, with all references followed. An element counts as [`ELEMENT`].
const MAX_WEIGHT: f64 = 4e6;
const ELEMENT: f64 = 10.0;
/// Of elements and references together. usvg and resvg recurse as deep.
const MAX_DEPTH: usize = 128;
/// How many times the selectors of a style sheet may look at an element.
const MAX_LOOKS: u32 = 20_000_000;

/// What an element comes to with all that is in it.
#[derive(Clone, Copy, Default)]
struct Load {
    weight: f64,
    /// Each gets its own copy of a pattern.
    shapes: f64,
    /// Each gets its own copy of a marker.
    vertices: f64,
}

/// An element as selectors see it. When the looks run out, it has no relatives.
#[derive(Clone, Copy)]
struct Styled<'a, 'x>(Node<'a, 'x>, &'a Cell<u32>);

impl Styled<'_, '_> {
    /// Spends one look. `None` if they have run out.
    fn look(&self) -> Option<()> {
        let left = self.1.get().checked_sub(1)?;
        self.1.set(left);
        Some(())
    }
}

impl simplecss::Element for Styled<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.look()?;
        Some(Self(self.0.parent_element()?, self.1))
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.look()?;
        Some(Self(self.0.prev_sibling_element()?, self.1))
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: simplecss::AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: simplecss::PseudoClass) -> bool {
        class == simplecss::PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}

/// How many curves an arc of that radius becomes.
fn curves_in_arc(radius: f64) -> f64 {
    4.0 + (11.2 * radius.abs()).powf(1.0 / 6.0)
}

fn segments_in_path(data: &str) -> f64 {
    // No point of the path is further from the origin than this.
    let (mut reach, mut count) = (0.0, 0.0);
    for segment in svgtypes::PathParser::from(data).map_while(Result::ok) {
        use PathSegment::*;
        reach += match segment {
            MoveTo { x, y, .. }
            | LineTo { x, y, .. }
            | CurveTo { x, y, .. }
            | SmoothCurveTo { x, y, .. }
            | Quadratic { x, y, .. }
            | SmoothQuadratic { x, y, .. }
            | EllipticalArc { x, y, .. } => x.abs() + y.abs(),
            HorizontalLineTo { x: along, .. } | VerticalLineTo { y: along, .. } => along.abs(),
            ClosePath { .. } => 0.0,
        };
        count += match segment {
            // Radii that are too short to span the ends are stretched.
            EllipticalArc { rx, ry, .. } => {
                curves_in_arc(rx.abs().max(ry.abs()) * (reach / rx.abs().min(ry.abs()).max(1e-5)).max(1.0))
            }
            _ => 1.0,
        };
    }
    count
}

/// How many segments an element has of its own.
fn segments(element: Node) -> f64 {
    let radius = |name| {
        let Length { number, unit } = element.attribute(name)?.parse().ok()?;
        // A font's size may be anything.
        Some(if matches!(unit, LengthUnit::Em | LengthUnit::Ex) { f32::MAX.into() } else { number.abs() })
    };
    let radius = ["r", "rx", "ry"].into_iter().filter_map(radius).fold(0.0, f64::max);
    match element.tag_name().name() {
        "path" => segments_in_path(element.attribute("d").unwrap_or_default()),
        "polygon" | "polyline" => element.attribute("points").map_or(0.0, |points| points.len() as f64 / 4.0),
        "circle" | "ellipse" | "rect" | "line" => 2.0 * curves_in_arc(radius),
        _ => 0.0,
    }
}

struct Weigher<'a, 'x> {
    by_id: HashMap<&'a str, Vec<Node<'a, 'x>>>,
    sheet: simplecss::StyleSheet<'a>,
    looks: &'a Cell<u32>,
    loads: HashMap<NodeId, Load>,
}

impl<'a, 'x> Weigher<'a, 'x> {
    /// Each element that a property of this one names with `url(#…)`, and that property.
    fn references(&self, element: Node<'a, 'x>) -> Vec<(&'a str, Node<'a, 'x>)> {
        let styled = Styled(element, self.looks);
        let mut found = Vec::new();
        let mut follow = |name: &'a str, value: &str| {
            let ids = value.split("url(").skip(1).filter_map(|rest| rest.split(')').next()?.split_once('#'));
            let targets = ids.filter_map(|(_, id)| self.by_id.get(id.trim_end_matches([' ', '"', '\''])));
            for target in targets.flatten() {
                if styled.look().is_none() {
                    break;
                }
                found.push((name, *target));
            }
        };
        for attribute in element.attributes() {
            follow(attribute.name(), attribute.value());
        }
        for rule in &self.sheet.rules {
            if styled.look().is_none() {
                break;
            }
            if rule.selector.matches(&styled) {
                for declaration in &rule.declarations {
                    follow(declaration.name, declaration.value);
                }
            }
        }
        for declaration in simplecss::DeclarationTokenizer::from(element.attribute("style").unwrap_or_default()) {
            follow(declaration.name, declaration.value);
        }
        found
    }

    fn weigh(&mut self, element: Node<'a, 'x>, depth: usize) -> Result<Load, String> {
        if let Some(known) = self.loads.get(&element.id()) {
            return Ok(*known);
        } else if depth > MAX_DEPTH {
            return Err(format!("its elements and references nest more than {MAX_DEPTH} deep"));
        }
        // usvg drops a reference that leads back here.
        self.loads.insert(element.id(), Load::default());
        let vertices = segments(element);
        let bytes: usize = element.attributes().map(|it| it.value().len()).sum();
        let weight = ELEMENT + vertices + bytes as f64 / 64.0 + self.sheet.rules.len() as f64 / 8.0;
        let mut load = Load { weight, shapes: vertices.min(1.0), vertices };
        let links = element.attributes().filter(|it| it.name() == "href");
        let linked = links.filter_map(|link| self.by_id.get(link.value().trim().strip_prefix('#')?)).flatten();
        for part in Vec::from_iter(element.children().filter(Node::is_element).chain(linked.copied())) {
            let part = self.weigh(part, depth + 1)?;
            load.weight += part.weight;
            load.shapes += part.shapes;
            load.vertices += part.vertices;
        }
        // What is drawn only where it is referred to still inherits from where it stands.
        let is_definition = ["marker", "pattern", "mask"].contains(&element.tag_name().name());
        let holders = element.ancestors().filter(Node::is_element).take(if is_definition { MAX_DEPTH } else { 1 });
        for (property, target) in Vec::from_iter(holders.flat_map(|holder| self.references(holder))) {
            let copies = match property {
                "marker" | "marker-mid" => load.vertices,
                "marker-start" | "marker-end" | "fill" | "stroke" => load.shapes,
                _ => 1.0,
            };
            load.weight += copies * self.weigh(target, depth + 1)?.weight;
        }
        if load.weight.is_nan() || load.weight > MAX_WEIGHT || self.looks.get() == 0 {
            return Err(too_heavy());
        }
        self.loads.insert(element.id(), load);
        Ok(load)
    }
}

fn too_heavy() -> String {
    "it comes to more than 4,000,000 path segments, with its references, arcs and styles worked out".into()
}

fn weigh(document: &roxmltree::Document) -> Result<f64, String> {
    let looks = &Cell::new(MAX_LOOKS);
    let mut weigher =
        Weigher { by_id: HashMap::new(), sheet: simplecss::StyleSheet::new(), looks, loads: HashMap::new() };
    for element in document.descendants() {
        if let Some(id) = element.attribute("id") {
            weigher.by_id.entry(id).or_default().push(element);
        }
        if element.has_tag_name("style") {
            for text in element.children().filter_map(|child| child.text()) {
                weigher.sheet.parse_more(text);
            }
        }
    }
    Ok(weigher.weigh(document.root_element(), 0)?.weight)
}

/// `outer` is the weight of the files that this one is embedded in, with all their copies of it.
fn parse_within(bytes: &[u8], outer: f64) -> Result<usvg::Tree, String> {
    let not_svg = |error: &dyn std::fmt::Display| format!("it is not an SVG: {error}");
    let text = str::from_utf8(bytes).map_err(|_| not_svg(&"it is not UTF-8 text"))?;
    let options = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: 2_000_000, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options).map_err(|error| not_svg(&error))?;
    let weight = weigh(&document)?;
    if outer * weight > MAX_WEIGHT * ELEMENT * ELEMENT {
        return Err(too_heavy());
    }
    let refusal = Mutex::new(None);
    let as_usual = usvg::ImageHrefResolver::default_data_resolver();
    let mut resolvers = usvg::Resolvers::default();
    // The default would read any file of the machine that the picture names.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    resolvers.image_href.resolve_data = Box::new(|mime, data: Arc<Vec<u8>>, options, resolvers| {
        if !data.trim_ascii_start().starts_with(b"<") && !data.starts_with("\u{feff}".as_bytes()) {
            return as_usual(mime, data, options, resolvers);
        }
        match parse_within(&data, outer * weight) {
            Ok(tree) => Some(ImageKind::SVG(tree)),
            Err(cause) => {
                *refusal.lock().unwrap_or_else(PoisonError::into_inner) = Some(cause);
                None
            }
        }
    });
    let options = usvg::Options { max_depth: 2 * MAX_DEPTH as u32, ..Default::default() };
    let tree = usvg::Tree::from_xmltree(&document, &options, &resolvers).map_err(|error| not_svg(&error))?;
    drop(resolvers);
    match refusal.into_inner().unwrap_or_else(PoisonError::into_inner) {
        Some(cause) => Err(format!("a picture within it cannot be read: {cause}")),
        None => Ok(tree),
    }
}

pub(crate) fn parse(bytes: &[u8]) -> Result<usvg::Tree, String> {
    parse_within(bytes, 1.0)
}
