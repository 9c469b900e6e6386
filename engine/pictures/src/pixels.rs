//! PNG and JPEG files.

use std::error::Error;
use std::io::Cursor;

use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::{Bitmap, MAX_SIDE};

pub(crate) fn decode(bytes: &[u8]) -> Result<Bitmap, String> {
    let is_jpeg = image::guess_format(bytes).is_ok_and(|format| format == image::ImageFormat::Jpeg);
    if is_jpeg { jpeg(bytes) } else { png(bytes) }
        .map_err(|error| format!("it is not a PNG or a JPEG of at most {MAX_SIDE} pixels a side: {error}"))
}

fn png(bytes: &[u8]) -> Result<Bitmap, Box<dyn Error>> {
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    let mut reader = image::ImageReader::with_format(Cursor::new(bytes), image::ImageFormat::Png);
    reader.limits(limits);
    let mut pixels = reader.decode()?.into_rgba8();
    for image::Rgba([red, green, blue, alpha]) in pixels.pixels_mut() {
        for channel in [red, green, blue] {
            *channel = ((u16::from(*channel) * u16::from(*alpha) + 127) / 255) as u8;
        }
    }
    Ok(pixels)
}

/// With the reader that resvg gives the decoder, so that the program holds one copy of it.
fn jpeg(bytes: &[u8]) -> Result<Bitmap, Box<dyn Error>> {
    let options = DecoderOptions::default().set_max_width(MAX_SIDE as usize).set_max_height(MAX_SIDE as usize);
    let options = options.set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(bytes), options);
    let samples = decoder.decode()?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let pixels = image::RgbImage::from_raw(width as u32, height as u32, samples).ok_or("it is cut short")?;
    Ok(image::DynamicImage::from(pixels).into_rgba8())
}
