//! Colours, as sRGB with straight alpha.

use glam::Vec4;

/// Red, green, blue and alpha, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub Vec4);

impl Color {
    /// Leaves a picture as it is.
    pub const WHITE: Self = Self(Vec4::ONE);
    /// Opaque black.
    pub const BLACK: Self = Self(Vec4::W);

    /// Reads any CSS colour, such as `#f80`, `#ff880080` or `gold`.
    pub fn parse(text: &str) -> Option<Self> {
        csscolorparser::parse(text).ok().map(|color| Self(color.to_array().into()))
    }

    /// This colour with its alpha multiplied.
    pub fn faded(self, alpha: f32) -> Self {
        Self(self.0.with_w(self.0.w * alpha.clamp(0.0, 1.0)))
    }

    /// The form that blending takes: premultiplied, with no alpha at all if it only adds light.
    pub fn premultiplied(self, additive: bool) -> Vec4 {
        (self.0.truncate() * self.0.w).extend(if additive { 0.0 } else { self.0.w })
    }
}
