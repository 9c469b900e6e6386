//! Generated edits of generated programs. Play stamps each owner of state, and no stamp may change hands in silence.

use proptest::prelude::*;
use proptest::sample::Index;

use super::*;

/// How a program holds its owners. Each has a name, a number, and somewhere to keep a stamp.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    RowsWithIds,
    RowsWithNames,
    Csv,
    Objects,
    Handlers,
    Locals,
    Fields,
}

#[derive(Clone, Debug)]
struct Owner {
    name: String,
    number: u32,
    /// What play gives it; 0 for one that an edit adds.
    stamp: usize,
}

#[derive(Clone, Debug)]
enum Edit {
    Insert(Index, u32),
    Delete(Index),
    Swap(Index, Index),
    Move(Index, Index),
    Rename(Index),
    Renumber(Index, u32),
}

impl Edit {
    /// `fresh` is a name that has not been used.
    fn apply(&self, owners: &mut Vec<Owner>, fresh: String) {
        let count = owners.len();
        match self {
            Self::Insert(at, number) => {
                owners.insert(at.index(count + 1), Owner { name: fresh, number: *number, stamp: 0 })
            }
            Self::Delete(_) if count == 1 => {}
            Self::Delete(at) => {
                owners.remove(at.index(count));
            }
            Self::Swap(a, b) => owners.swap(a.index(count), b.index(count)),
            Self::Move(from, to) => {
                let owner = owners.remove(from.index(count));
                owners.insert(to.index(count), owner);
            }
            Self::Rename(at) => owners[at.index(count)].name = fresh,
            Self::Renumber(at, number) => owners[at.index(count)].number = *number,
        }
    }
}

fn edits() -> impl Strategy<Value = Edit> {
    let at = any::<Index>;
    prop_oneof![
        (at(), 0..4u32).prop_map(|(at, number)| Edit::Insert(at, number)),
        at().prop_map(Edit::Delete),
        (at(), at()).prop_map(|(a, b)| Edit::Swap(a, b)),
        (at(), at()).prop_map(|(from, to)| Edit::Move(from, to)),
        at().prop_map(Edit::Rename),
        (at(), 0..4u32).prop_map(|(at, number)| Edit::Renumber(at, number)),
    ]
}

/// In tick 1 each owner takes its place as its stamp. In tick 2 each prints its stamp, in order.
fn source(form: Form, owners: &[Owner]) -> String {
    let each = |pattern: &str| {
        let fill = |it: &Owner| pattern.replace("NAME", &it.name).replace("NUMBER", &it.number.to_string());
        owners.iter().map(fill).collect::<String>()
    };
    let visit = "local count = 0
        function visit(stamp) if world.tick == 1 then count += 1; return count end print(stamp or 0) end\n";
    let loop_over_rows = "on('tick', function() for _, row in rows do row.stamp = visit(row.stamp) end end)";
    let factory = "local function make(name, number) local stamp; return function() stamp = visit(stamp); return name, number end end";
    let body = match form {
        Form::RowsWithIds => format!("local rows = {{ {} }}\n{loop_over_rows}", each("{ id = 'NAME', n = NUMBER },")),
        Form::RowsWithNames => {
            format!("local rows = {{ {} }}\n{loop_over_rows}", each("{ name = 'NAME', n = NUMBER },"))
        }
        Form::Csv => {
            format!("local rows = data('t.csv')\n{loop_over_rows}\n--- t.csv\nn,item\n{}", each("NUMBER,NAME\n"))
        }
        Form::Objects => format!(
            "{factory}\nlocal rows = {{ {} }}\non('tick', function() for _, row in rows do row.act() end end)",
            each("{ act = make('NAME', NUMBER) },")
        ),
        Form::Handlers => format!("{factory}\n{}", each("on('tick', make('NAME', NUMBER))\n")),
        Form::Locals => format!(
            "{}on('tick', function() {} end)",
            each("local NAME = { n = NUMBER }\n"),
            each("NAME.stamp = visit(NAME.stamp) ")
        ),
        Form::Fields => format!(
            "all = {{ {} }}\non('tick', function() {} end)",
            each("NAME = { n = NUMBER },"),
            each("all.NAME.stamp = visit(all.NAME.stamp) ")
        ),
    };
    format!("{visit}{body}")
}

proptest! {
    #![proptest_config(seeded(700))]
    #[test]
    fn no_state_changes_owner_or_goes_in_silence(
        form in prop::sample::select(&[
            Form::RowsWithIds, Form::RowsWithNames, Form::Csv, Form::Objects, Form::Handlers, Form::Locals, Form::Fields,
        ][..]),
        numbers in prop::collection::vec(0..4u32, 1..6),
        edits in prop::collection::vec(edits(), 1..4),
    ) {
        let owner = |(stamp, number)| Owner { name: format!("old{stamp}"), number, stamp };
        let before: Vec<Owner> = (1..).zip(numbers).map(owner).collect();
        let mut after = before.clone();
        for (step, edit) in edits.iter().enumerate() {
            edit.apply(&mut after, format!("new{step}"));
        }
        let mut played = Played::new(&source(form, &before));
        played.run(1).edit(&source(form, &after)).run(1);
        prop_assert_eq!(&played.errors, &[]);
        prop_assert_eq!(played.prints.len(), after.len());
        for (owner, stamp) in after.iter().zip(&played.prints) {
            // One that has kept its name keeps its state. Any other may get what is not its own, but not in silence.
            let is_told = owner.name.starts_with("new") && !played.warnings.is_empty();
            prop_assert!(*stamp == owner.stamp.to_string() || is_told, "{:?} has {}: {:?}", owner, stamp, played.warnings);
            // An id is never mistaken.
            prop_assert!(form != Form::RowsWithIds || owner.name.starts_with("old") || stamp == "0");
        }
    }
}
