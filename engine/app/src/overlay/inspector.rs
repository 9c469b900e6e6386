//! The window on the selected entity. Its tables open, and its values can be typed over.

use egui::collapsing_header::CollapsingState;
use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Id, Key, Label, Rect, RichText, ScrollArea, TextEdit, Ui, Window, vec2};
use reprise_runtime::Game;
use reprise_vm::{EntityId, Field, Inspection, Vm};

use super::paths::Paths;

const NAME_WIDTH: f32 = 110.0;

#[derive(Default)]
pub(super) struct Inspector {
    pub selected: Option<EntityId>,
    /// The Lua expression for the field that is being typed over, and its text so far.
    editing: Option<(String, String)>,
    /// The assignment that has been entered in this frame.
    entered: Option<String>,
}

fn show_name(ui: &mut Ui, name: &str, width: f32) {
    let size = vec2(width, ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
        ui.set_min_width(width);
        ui.add(Label::new(name).truncate().selectable(false));
    });
}

fn show_summary(ui: &mut Ui, value: &str) {
    ui.add(Label::new(RichText::new(value).monospace().weak()).truncate());
}

impl Inspector {
    /// Returns the line of Lua that makes a change which has been entered.
    pub fn show(&mut self, ui: &Ui, room: Rect, game: &mut Game, paths: &mut Paths) -> Option<String> {
        let (id, vm) = (self.selected?, game.vm()?);
        let (entity, mut is_open) = (vm.inspect(id, &[])?, true);
        let window = Window::new(format!("{} #{}", entity.kind, id.0)).id(Id::unique("inspector")).open(&mut is_open);
        let window = window.pivot(Align2::RIGHT_TOP).default_pos(room.right_top() + vec2(-8.0, 8.0)).constrain_to(room);
        window.default_size(vec2(340.0, room.height() * 0.7)).show(ui, |ui| {
            ui.horizontal(|ui| {
                if ui.selectable_label(paths.has(id), "Draw its path").clicked() {
                    paths.toggle(id);
                }
                ui.weak("orange before a save, blue since");
            });
            ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| self.show_table(ui, vm, id, &[], &entity));
        });
        if !is_open {
            self.selected = None;
        }
        self.entered.take()
    }

    /// `path` leads from the entity to the table, as [`Vm::inspect`] takes it.
    fn show_table(&mut self, ui: &mut Ui, vm: &mut Vm, id: EntityId, path: &[usize], table: &Inspection) {
        for (place, field) in table.fields.iter().enumerate() {
            if !field.is_table {
                ui.horizontal(|ui| {
                    ui.add_space(ui.spacing().indent);
                    self.show_field(ui, field);
                });
                continue;
            }
            // A key that cannot be typed, such as a table, has the same name as any other such.
            let key = ui.make_persistent_id((&field.name, field.access.is_none().then_some(place)));
            let header = CollapsingState::load_with_default_open(ui, key, false)
                .show_header(ui, |ui| self.show_field(ui, field));
            header.body(|ui| {
                let path = [path, &[place]].concat();
                if let Some(inner) = vm.inspect(id, &path) {
                    ui.push_id(key, |ui| self.show_table(ui, vm, id, &path, &inner));
                }
            });
        }
        if table.more > 0 {
            ui.weak(format!("and {} more, which the console can reach", table.more));
        }
    }

    fn show_field(&mut self, ui: &mut Ui, field: &Field) {
        show_name(ui, &field.name, NAME_WIDTH);
        let Some(access) = field.access.as_ref().filter(|_| field.is_whole) else {
            return show_summary(ui, &field.value);
        };
        let earlier = self.editing.take_if(|(edited, _)| edited == access).map(|(_, text)| text);
        let mut text = earlier.clone().unwrap_or_else(|| field.value.clone());
        let edit = TextEdit::singleline(&mut text).font(egui::TextStyle::Monospace).desired_width(f32::INFINITY);
        let mut edit = edit.id(ui.make_persistent_id(access)).show(ui);
        if edit.response.lost_focus() {
            if ui.input(|input| input.key_pressed(Key::Enter)) && text != field.value {
                self.entered = Some(format!("{access} = {text}"));
            }
        } else if edit.response.has_focus() {
            if earlier.is_none() && !edit.response.changed() {
                // Once the click is over, all of it is selected, so that typing replaces it.
                if ui.input(|input| input.pointer.any_down()) {
                    return;
                }
                let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
                edit.state.cursor.set_char_range(Some(all));
                edit.state.store(ui, edit.response.id);
            }
            self.editing = Some((access.clone(), text));
        }
    }
}
