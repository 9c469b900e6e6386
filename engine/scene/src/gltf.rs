//! Reads `.glb` and `.gltf` files, within limits and without leaving their package.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use base64::Engine;
use glam::{Affine2, Mat4, Vec2, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Interpolation, Property};
use gltf::material::AlphaMode;
use gltf::{Accessor, Gltf, Semantic};

use crate::model::{Model, Surface, Vertex};
use crate::rig::{Animation, Easing, Node, Track};
use crate::{Asset, Picture};

const MAX_VERTICES: usize = 4_000_000;
const MAX_BONES: usize = 4096;
/// Of vertices, indices and keys together, counting each use.
const MAX_VALUES: usize = 64_000_000;
const MAX_TEXELS: f32 = 268_435_456.0;

const FLOAT: &[DataType] = &[DataType::F32];
const FRACTION: &[DataType] = &[DataType::F32, DataType::U8, DataType::U16];

/// Finds a file by its path from a model's own folder.
pub type Siblings = dyn Fn(&str) -> Option<Asset>;

/// A model's file, and the way to those that it refers to.
#[derive(Clone)]
pub struct ModelFile {
    /// Its hash covers the others too.
    pub asset: Asset,
    /// The others.
    pub siblings: Rc<Siblings>,
}

type Read<T> = Result<T, String>;

fn damaged(what: &str) -> String {
    format!("the model's {what} are damaged")
}

impl ModelFile {
    fn fetch(&self, uri: &str) -> Read<Vec<u8>> {
        if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            return base64::prelude::BASE64_STANDARD.decode(encoded).map_err(|_| damaged("embedded data"));
        }
        let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let file = (self.siblings)(&path).ok_or_else(|| format!("it needs \"{path}\", which is not in its package"))?;
        Ok(file.as_ref().to_vec())
    }

    /// The model, or what is wrong with it.
    pub fn decode(&self) -> Read<Model> {
        reprise_guard::guarded(|| self.read())
    }

    fn read(&self) -> Read<Model> {
        let not_gltf = |error: gltf::Error| format!("it is not a glTF model: {error}");
        let Gltf { document, blob } = Gltf::from_slice_without_validation(self.asset.as_ref()).map_err(not_gltf)?;
        let json = document.into_json();
        if let Some(name) = json
            .extensions_required
            .iter()
            .find(|it| !gltf::json::extensions::ENABLED_EXTENSIONS.contains(&it.as_str()))
        {
            return Err(format!("it needs the extension {name}; export it without compression"));
        }
        // The crate's own validation indexes these before it has checked them.
        let mut attributes = json.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|it| it.attributes.values());
        if attributes.any(|accessor| accessor.value() >= json.accessors.len()) {
            return Err(damaged("meshes"));
        }
        let mut targets = json.animations.iter().flat_map(|it| &it.channels).map(|channel| &channel.target);
        if targets.any(|it| it.node.value() >= json.nodes.len() || it.path == gltf::json::validation::Checked::Invalid)
        {
            return Err(damaged("animations"));
        }
        if json.images.iter().any(|it| if it.buffer_view.is_some() { it.mime_type.is_none() } else { it.uri.is_none() })
        {
            return Err(damaged("images"));
        }
        let document = gltf::Document::from_json(json).map_err(not_gltf)?;
        let mut reader = Reader { file: self, buffers: Vec::new(), images: BTreeMap::new(), values: 0, texels: 0.0 };
        for buffer in document.buffers() {
            reader.buffers.push(match buffer.source() {
                gltf::buffer::Source::Bin => Cow::Borrowed(blob.as_deref().ok_or_else(|| damaged("buffers"))?),
                gltf::buffer::Source::Uri(uri) => Cow::Owned(self.fetch(uri)?),
            });
            reader.spend(reader.buffers[buffer.index()].len() / 16)?;
        }
        reader.model(&document)
    }
}

struct Reader<'a> {
    file: &'a ModelFile,
    buffers: Vec<Cow<'a, [u8]>>,
    images: BTreeMap<usize, Rc<Picture>>,
    values: usize,
    texels: f32,
}

impl Reader<'_> {
    fn spend(&mut self, values: usize) -> Read<()> {
        self.values = self.values.saturating_add(values);
        if self.values > MAX_VALUES { Err("a model holds at most 64,000,000 values".into()) } else { Ok(()) }
    }

    /// The crate's readers assume all of this.
    fn admit(&mut self, accessor: &Accessor, dimensions: &[Dimensions], types: &[DataType]) -> Read<()> {
        self.spend(accessor.count())?;
        let fits = |view: gltf::buffer::View| view.stride().is_none_or(|stride| stride >= accessor.size());
        let is_sound = accessor.count() > 0
            && dimensions.contains(&accessor.dimensions())
            && types.contains(&accessor.data_type())
            && accessor.view().is_none_or(fits)
            && accessor
                .sparse()
                .is_none_or(|it| (1..=accessor.count()).contains(&it.count()) && fits(it.values().view()));
        if is_sound {
            Ok(())
        } else {
            Err(format!("accessor {} of the model has a type or a size that its use forbids", accessor.index()))
        }
    }

    fn buffer(&self, buffer: gltf::Buffer) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(|bytes| &**bytes)
    }

    fn picture(&mut self, info: gltf::texture::Info) -> Read<Rc<Picture>> {
        let image = info.texture().source();
        if let Some(known) = self.images.get(&image.index()) {
            return Ok(known.clone());
        }
        let bytes = match image.source() {
            gltf::image::Source::Uri { uri, .. } => self.file.fetch(uri)?,
            gltf::image::Source::View { view, .. } => {
                let within = self.buffer(view.buffer()).and_then(|all| all.get(view.offset()..)?.get(..view.length()));
                within.ok_or_else(|| damaged("images"))?.to_vec()
            }
        };
        let picture = Picture::from_pixels(self.file.asset.hash ^ (image.index() as u64 + 1), &bytes)?;
        self.texels += picture.size.element_product();
        if self.texels > MAX_TEXELS {
            return Err("a model's textures hold at most 268 million pixels".into());
        }
        Ok(self.images.entry(image.index()).or_insert(Rc::new(picture)).clone())
    }

    fn surface(&mut self, material: &gltf::Material) -> Read<Surface> {
        let (base, mode) = (material.pbr_metallic_roughness(), material.alpha_mode());
        let [color, emission] = [base.base_color_texture(), material.emissive_texture()];
        // The factors default to 1 where a texture holds the real values, which would turn it all to dull metal.
        let is_plain = material.index().is_some() && base.metallic_roughness_texture().is_none();
        Ok(Surface {
            color: base.base_color_factor().into(),
            emission: Vec3::from(material.emissive_factor()) * material.emissive_strength().unwrap_or(1.0),
            textures: [color.map(|it| self.picture(it)).transpose()?, emission.map(|it| self.picture(it)).transpose()?],
            roughness: if is_plain { base.roughness_factor() } else { 0.7 },
            metal: if is_plain { base.metallic_factor() } else { 0.0 },
            cutoff: if mode == AlphaMode::Mask { material.alpha_cutoff().unwrap_or(0.5) } else { 0.0 },
            is_blended: mode == AlphaMode::Blend,
            is_two_sided: material.double_sided(),
            is_unlit: material.unlit(),
        })
    }

    /// A primitive's vertices and triangles. Its bones are `bones`: those of its skin, or else just its node's.
    fn triangles(
        &mut self,
        primitive: &gltf::Primitive,
        bones: std::ops::Range<usize>,
    ) -> Read<(Vec<Vertex>, Vec<u32>)> {
        for (semantic, accessor) in primitive.attributes() {
            match semantic {
                Semantic::Positions | Semantic::Normals => self.admit(&accessor, &[Dimensions::Vec3], FLOAT)?,
                Semantic::TexCoords(_) => self.admit(&accessor, &[Dimensions::Vec2], FRACTION)?,
                Semantic::Colors(0) => self.admit(&accessor, &[Dimensions::Vec3, Dimensions::Vec4], FRACTION)?,
                Semantic::Joints(0) => self.admit(&accessor, &[Dimensions::Vec4], &FRACTION[1..])?,
                Semantic::Weights(0) => self.admit(&accessor, &[Dimensions::Vec4], FRACTION)?,
                _ => {}
            }
        }
        let whole = [DataType::U8, DataType::U16, DataType::U32];
        if let Some(accessor) = primitive.indices() {
            self.admit(&accessor, &[Dimensions::Scalar], &whole)?;
        }
        let read = primitive.reader(|buffer| self.buffer(buffer));
        let plain = |pos: [f32; 3]| Vertex { bones: [bones.start as u16; 4], ..Vertex::new(pos.into(), Vec3::ZERO) };
        let mut vertices: Vec<Vertex> = read.read_positions().ok_or_else(|| damaged("meshes"))?.map(plain).collect();
        for (vertex, normal) in vertices.iter_mut().zip(read.read_normals().into_iter().flatten()) {
            vertex.normal = normal;
        }
        let colors = read.read_colors(0).into_iter().flat_map(|colors| colors.into_rgba_f32());
        for (vertex, color) in vertices.iter_mut().zip(colors) {
            vertex.color = color;
        }
        let material = primitive.material();
        if let Some(info) = material.pbr_metallic_roughness().base_color_texture().or(material.emissive_texture()) {
            let mapping = info.texture_transform().map_or(Affine2::IDENTITY, |it| {
                Affine2::from_scale_angle_translation(it.scale().into(), -it.rotation(), it.offset().into())
            });
            let uvs = read.read_tex_coords(info.tex_coord()).into_iter().flat_map(|uvs| uvs.into_f32());
            for (vertex, uv) in vertices.iter_mut().zip(uvs) {
                vertex.uv = mapping.transform_point2(Vec2::from(uv)).into();
            }
        }
        if let Some((joints, weights)) = read.read_joints(0).zip(read.read_weights(0)) {
            for ((vertex, joints), weights) in vertices.iter_mut().zip(joints.into_u16()).zip(weights.into_f32()) {
                vertex.bones = joints.map(|joint| (bones.start + usize::from(joint)).min(bones.end - 1) as u16);
                vertex.weights = weights;
            }
        }
        let listed: Vec<u32> = match read.read_indices() {
            Some(indices) => indices.into_u32().collect(),
            None if primitive.indices().is_some() => return Err(damaged("meshes")),
            None => (0..vertices.len() as u32).collect(),
        };
        if listed.iter().any(|index| *index as usize >= vertices.len()) {
            return Err(damaged("meshes"));
        }
        let threes = listed.array_windows::<3>();
        let indices = match primitive.mode() {
            gltf::mesh::Mode::Triangles => listed.as_chunks::<3>().0.concat(),
            gltf::mesh::Mode::TriangleStrip => {
                threes.enumerate().flat_map(|(i, &[a, b, c])| if i % 2 == 0 { [a, b, c] } else { [b, a, c] }).collect()
            }
            gltf::mesh::Mode::TriangleFan => threes.flat_map(|&[_, b, c]| [listed[0], b, c]).collect(),
            _ => Vec::new(),
        };
        Ok((vertices, indices))
    }

    /// `places` gives each node's place in the rig, if it is in the scene.
    fn animation(&mut self, animation: &gltf::Animation, places: &[Option<usize>]) -> Read<Animation> {
        let mut tracks = Vec::new();
        for channel in animation.channels().filter(|it| it.target().property() != Property::MorphTargetWeights) {
            let Some(node) = places[channel.target().node().index()] else { continue };
            let is_turn = channel.target().property() == Property::Rotation;
            self.admit(&channel.sampler().input(), &[Dimensions::Scalar], FLOAT)?;
            let (size, types) = if is_turn {
                (Dimensions::Vec4, &[DataType::F32, DataType::I8, DataType::U8, DataType::I16, DataType::U16][..])
            } else {
                (Dimensions::Vec3, FLOAT)
            };
            self.admit(&channel.sampler().output(), &[size], types)?;
            let read = channel.reader(|buffer| self.buffer(buffer));
            let padded = |it| Vec3::from_array(it).extend(0.0);
            let times: Vec<f32> = read.read_inputs().into_iter().flatten().collect();
            let (part, values): (_, Vec<Vec4>) = match read.read_outputs() {
                Some(ReadOutputs::Translations(values)) => (0, values.map(padded).collect()),
                Some(ReadOutputs::Rotations(values)) => (1, values.into_f32().map(Vec4::from).collect()),
                Some(ReadOutputs::Scales(values)) => (2, values.map(padded).collect()),
                _ => return Err(damaged("animations")),
            };
            let (easing, each) = match channel.sampler().interpolation() {
                Interpolation::Step => (Easing::Step, 1),
                Interpolation::Linear => (Easing::Linear, 1),
                Interpolation::CubicSpline => (Easing::Cubic, 3),
            };
            if times.is_empty() || values.len() != times.len() * each {
                return Err(damaged("animations"));
            }
            tracks.push(Track { node, part, easing, times, values });
        }
        let seconds = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
        Ok(Animation { name: animation.name().map_or(animation.index().to_string(), Into::into), seconds, tracks })
    }

    fn model(&mut self, document: &gltf::Document) -> Read<Model> {
        let scene = document.default_scene().or(document.scenes().next()).ok_or("the model has no scene")?;
        let too_many = || "a model holds at most 4,000,000 vertices and 4,096 nodes and joints".to_string();
        let mut model = Model::default();
        let mut places = vec![None; document.nodes().len()];
        let mut pending: Vec<_> = scene.nodes().map(|node| (node, None)).collect();
        let mut nodes = Vec::new();
        while let Some((node, parent)) = pending.pop() {
            if places[node.index()].replace(nodes.len()).is_some() {
                return Err(damaged("nodes"));
            }
            let (place, turn, scale) = node.transform().decomposed();
            let rest = [Vec3::from(place).extend(0.0), turn.into(), Vec3::from(scale).extend(0.0)];
            model.rig.nodes.push(Node { parent, rest });
            pending.extend(node.children().map(|child| (child, Some(nodes.len()))));
            nodes.push(node);
        }
        let mut skins = BTreeMap::new();
        let mut parts = BTreeMap::<_, (Surface, Vec<u32>)>::new();
        for (place, node, mesh) in nodes.iter().enumerate().filter_map(|(place, it)| Some((place, it, it.mesh()?))) {
            let first = model.rig.bones.len();
            match node.skin() {
                Some(skin) if skins.contains_key(&skin.index()) => {}
                Some(skin) => {
                    if let Some(accessor) = skin.inverse_bind_matrices() {
                        self.admit(&accessor, &[Dimensions::Mat4], FLOAT)?;
                    }
                    let read = skin.reader(|buffer| self.buffer(buffer));
                    let mut binds = read.read_inverse_bind_matrices().into_iter().flatten();
                    for joint in skin.joints() {
                        let bind = binds.next().map_or(Mat4::IDENTITY, |bind| Mat4::from_cols_array_2d(&bind));
                        model.rig.bones.push((places[joint.index()].ok_or_else(|| damaged("skins"))?, bind));
                    }
                    skins.insert(skin.index(), first..model.rig.bones.len());
                }
                None => model.rig.bones.push((place, Mat4::IDENTITY)),
            }
            let bones = node.skin().map_or(first..first + 1, |skin| skins[&skin.index()].clone());
            if bones.is_empty() || model.rig.bones.len().max(nodes.len()) > MAX_BONES {
                return Err(if bones.is_empty() { damaged("skins") } else { too_many() });
            }
            for primitive in mesh.primitives() {
                let (vertices, indices) = self.triangles(&primitive, bones.clone())?;
                let material = primitive.material();
                let surface = self.surface(&material)?;
                let first = model.vertices.len() as u32;
                let (_, all) = parts.entry(material.index()).or_insert((surface, Vec::new()));
                all.extend(indices.into_iter().map(|index| first + index));
                model.vertices.extend(vertices);
                if model.vertices.len() > MAX_VERTICES {
                    return Err(too_many());
                }
            }
        }
        for (surface, indices) in parts.into_values() {
            let first = model.indices.len() as u32;
            model.indices.extend(indices);
            model.parts.push((surface, first..model.indices.len() as u32));
        }
        model.rig.animations = document.animations().map(|it| self.animation(&it, &places)).collect::<Read<_>>()?;
        Ok(model)
    }
}
