//! Where chosen entities were at each tick, under the code before the last save and under the code now.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use glam::{Vec2, Vec3, vec4};
use reprise_runtime::Game;
use reprise_scene::{Brush, Color, DrawList, Spot};
use reprise_vm::{EntityId, Tick};

const LAYER: f32 = 2e9;
const OLD: Color = Color(vec4(1.0, 0.6, 0.2, 1.0));
const NEW: Color = Color(vec4(0.3, 0.9, 1.0, 1.0));

#[derive(Default)]
struct Trace {
    old: BTreeMap<Tick, Vec3>,
    new: BTreeMap<Tick, Vec3>,
}

#[derive(Default)]
pub(super) struct Paths(BTreeMap<EntityId, Trace>);

impl Paths {
    pub fn has(&self, id: EntityId) -> bool {
        self.0.contains_key(&id)
    }

    pub fn toggle(&mut self, id: EntityId) {
        if self.0.remove(&id).is_none() {
            self.0.insert(id, Trace::default());
        }
    }

    /// For when the code has changed.
    pub fn make_old(&mut self) {
        for trace in self.0.values_mut() {
            trace.old.append(&mut trace.new);
        }
    }

    /// Notes where each is now, unless the past is on show under older code.
    pub fn follow(&mut self, game: &mut Game) {
        let newest = game.program().clone();
        let Some(vm) = game.vm().filter(|vm| Rc::ptr_eq(vm.program(), &newest)) else { return };
        for (id, trace) in &mut self.0 {
            if let Some(pos) = vm.position(*id) {
                trace.new.insert(vm.now(), pos);
            }
        }
    }

    /// Draws each over those ticks, and a frame around the `selected` place.
    pub fn draw(&self, list: &mut DrawList, ticks: RangeInclusive<Tick>, selected: Option<Vec3>) {
        let (camera, view, brush) = (list.camera[1], list.view, Brush { layer: LAYER, ..Brush::default() });
        for (path, color) in self.0.values().flat_map(|trace| [(&trace.old, OLD), (&trace.new, NEW)]) {
            for (tick, from) in path.range(ticks.clone()) {
                if let Some(to) = path.get(&(tick + 1)).filter(|_| tick < ticks.end()) {
                    let ends = [*from, *to].map(|end| camera.flatten(end, view));
                    list.line(&Brush { color, ..brush }, Spot::default(), ends, 2.5);
                }
            }
        }
        if let Some(pos) = selected {
            let spot = Spot::new(camera.flatten(pos, view), 0.0, Vec2::ZERO);
            list.rect(&Brush { stroke: 2.0, ..brush }, spot, Vec2::splat(44.0), 6.0);
        }
        if selected.is_some() || !self.0.is_empty() {
            list.finish();
        }
    }
}
