//! Looks a Tiled file over before the `tiled` crate sees it, since that crate inflates data without limit,
//! recurses as deep as the file nests, and follows a template that includes itself for ever.

use std::io::{self, Read};

use base64::Engine;
use quick_xml::events::{BytesStart, Event};

use crate::Problem;

/// Over all the tile layers of a map.
pub(crate) const MAX_CELLS: u64 = 32_000_000;
const MAX_DEPTH: usize = 40;

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&element.try_get_attribute(name).ok()??.value).into_owned())
}

pub(crate) fn too_large() -> Problem {
    Problem::new("the map's tile layers hold more than 32,000,000 cells")
}

pub(crate) fn inspect(text: &str) -> Result<(), Problem> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut walk = || {
        let mut depth = 0;
        let mut is_template = false;
        let mut compression = None;
        let mut cells = 0u64;
        let mut inflated = 0;
        loop {
            let event =
                reader.read_event().map_err(|error| Problem::new(format!("it is not well-formed XML: {error}")))?;
            match &event {
                Event::Start(element) | Event::Empty(element) => {
                    depth += usize::from(matches!(event, Event::Start(_)));
                    let number =
                        |name| attribute(element, name).and_then(|value| value.parse::<u64>().ok()).unwrap_or(0);
                    match element.name().as_ref() {
                        b"template" => is_template = true,
                        b"data" => compression = attribute(element, "compression"),
                        b"layer" | b"chunk" => {
                            cells = cells.saturating_add(number("width").saturating_mul(number("height")))
                        }
                        b"tileset" if number("tilecount") > 1_000_000 => {
                            return Err(Problem::new("a tileset holds at most 1,000,000 tiles"));
                        }
                        _ => {}
                    }
                    if depth > MAX_DEPTH || (is_template && attribute(element, "template").is_some()) {
                        return Err(Problem::new("elements nest more than 40 deep, or a template uses a template"));
                    }
                }
                Event::End(element) => {
                    depth = depth.saturating_sub(1);
                    if element.name().as_ref() == b"data" {
                        compression = None;
                    }
                }
                Event::Text(_) | Event::CData(_) if compression.is_some() => {
                    let packed =
                        base64::engine::general_purpose::STANDARD.decode(event.trim_ascii()).unwrap_or_default();
                    let unpacker: Box<dyn Read> = match compression.as_deref() {
                        Some("zlib") => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
                        Some("gzip") => Box::new(flate2::read::GzDecoder::new(&packed[..])),
                        _ => {
                            return Err(Problem::new(
                                "set the map's Tile Layer Format to CSV, or to Base64 with zlib or gzip",
                            ));
                        }
                    };
                    let mut limited = unpacker.take(MAX_CELLS * 4 + 1);
                    // Data that does not inflate is for the real reader to report.
                    io::copy(&mut limited, &mut io::sink()).ok();
                    inflated += MAX_CELLS * 4 + 1 - limited.limit();
                }
                Event::Eof if depth > 0 => return Err(Problem::new("the file ends too soon")),
                Event::Eof => return Ok(()),
                _ => {}
            }
            if cells > 2 * MAX_CELLS || inflated > MAX_CELLS * 4 {
                return Err(too_large());
            }
        }
    };
    walk().map_err(|problem| problem.at_byte(text.as_bytes(), reader.buffer_position()))
}
