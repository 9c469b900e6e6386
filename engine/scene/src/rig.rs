//! A model's nodes and animations, and the pose of its bones at a time.

use glam::{Mat4, Quat, Vec4};

/// A translation, a rotation and a scale.
pub(crate) type Transform = [Vec4; 3];

pub(crate) struct Node {
    /// Parents come before their children.
    pub parent: Option<usize>,
    pub rest: Transform,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Easing {
    Step,
    Linear,
    /// Each key has three values: the tangent into it, its own, and the tangent out.
    Cubic,
}

/// The keys of one part of one node's transform. There is at least one.
pub(crate) struct Track {
    pub node: usize,
    pub part: usize,
    pub easing: Easing,
    pub times: Vec<f32>,
    pub values: Vec<Vec4>,
}

pub(crate) struct Animation {
    pub name: String,
    pub seconds: f32,
    pub tracks: Vec<Track>,
}

#[derive(Default)]
pub(crate) struct Rig {
    pub nodes: Vec<Node>,
    /// Each bone's node and inverse bind matrix.
    pub bones: Vec<(usize, Mat4)>,
    pub animations: Vec<Animation>,
}

impl Track {
    fn at(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|key| *key <= time);
        let (last, next) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[next] - self.times[last];
        let share = if span > 0.0 { (time - self.times[last]) / span } else { 0.0 };
        match self.easing {
            Easing::Step => self.values[last],
            Easing::Linear if self.part == 1 => {
                Quat::from_vec4(self.values[last]).slerp(Quat::from_vec4(self.values[next]), share).into()
            }
            Easing::Linear => self.values[last].lerp(self.values[next], share),
            Easing::Cubic => {
                let [from, out, into, to] =
                    [3 * last + 1, 3 * last + 2, 3 * next, 3 * next + 1].map(|i| self.values[i]);
                let bend = (out * (1.0 - share) - into * share) * span * share * (1.0 - share);
                from.lerp(to, share * share * (3.0 - 2.0 * share)) + bend
            }
        }
    }
}

impl Rig {
    /// The matrix of each bone, at rest or at a time of an animation.
    pub fn pose(&self, playing: Option<(&Animation, f32)>) -> impl Iterator<Item = Mat4> {
        let mut transforms: Vec<Transform> = self.nodes.iter().map(|node| node.rest).collect();
        if let Some((animation, time)) = playing {
            for track in &animation.tracks {
                transforms[track.node][track.part] = track.at(time);
            }
        }
        let mut matrices: Vec<Mat4> = Vec::with_capacity(transforms.len());
        for (node, [place, turn, scale]) in self.nodes.iter().zip(transforms) {
            let turn = Quat::from_vec4(turn.normalize_or(Vec4::W));
            let own = Mat4::from_scale_rotation_translation(scale.truncate(), turn, place.truncate());
            matrices.push(node.parent.map_or(own, |parent| matrices[parent] * own));
        }
        self.bones.iter().map(move |(node, bind)| matrices[*node] * *bind)
    }
}
