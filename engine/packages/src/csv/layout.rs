//! Finds a CSV file's separator and its header.
//!
//! The header is the first row, unless what stands above a later one is plainly a title. A row that is wider than the
//! first is otherwise one with a stray separator. Where both could be meant, the file is refused.

use super::numbers::{is_number, readings};
use super::records::{Record, records};
use crate::Problem;

/// The header is looked for, and the separator judged, in this many rows.
const PREAMBLE_ROWS: usize = 50;
/// No title has more rows than this.
const TITLE_ROWS: usize = 10;
/// Stands for no separator at all.
const NONE: u8 = 0x1f;

pub(super) struct Layout {
    pub separator: u8,
    /// How many records stand above the header.
    pub title: usize,
}

/// How a file reads with one separator.
struct Reading {
    /// The rows that are as long as the header.
    fit: usize,
    width: usize,
    layout: Result<Layout, Problem>,
}

fn is_names(record: &Record) -> bool {
    record.filled().all(|field| !is_number(&field.text))
}

fn holds_value(text: &str) -> bool {
    is_number(text) || text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")
}

/// Whether a row has a name over a column that holds only values.
fn heads_values(row: &Record, below: &[Record]) -> bool {
    row.fields.iter().enumerate().any(|(column, name)| {
        let cells = below.iter().filter_map(|record| record.fields.get(column)).filter(|it| !it.text.is_empty());
        let mut cells = cells.peekable();
        !holds_value(&name.text) && cells.peek().is_some() && cells.all(|cell| holds_value(&cell.text))
    })
}

fn either(first: &Record, second: &Record) -> Problem {
    let help = format!(
        "start a title with \"# \"; if line {} is the header, put each cell that holds the separator in double quotes, \
         and leave no empty row under it",
        first.line
    );
    let message =
        format!("this row could be the header, under a title, or a row under the header of line {}", first.line);
    Problem::new(message).at_line(second.line).help(help)
}

/// The place of a header that stands under a title of several cells and an empty row. An error if it only may be one.
fn under_wide_title(rows: &[Record], first: usize) -> Option<(usize, Option<Problem>)> {
    let place = (first + 1..rows.len().min(TITLE_ROWS)).find(|place| rows[*place].follows_gap)?;
    let (header, below) = (&rows[place], &rows[place + 1..]);
    let is_wider = rows[..place].iter().all(|title| title.width() < header.width());
    let is_table = !below.is_empty() && below.iter().all(|row| row.fields.len() == header.fields.len());
    match (is_wider, heads_values(header, below)) {
        _ if !is_names(header) => None,
        (true, true) => Some((place, None)),
        (true, false) if is_table => Some((place, Some(either(&rows[first], header)))),
        (false, true) if is_table && place == first + 1 => Some((place, Some(either(&rows[first], header)))),
        _ => None,
    }
}

/// `None` if the separator makes no table of several columns.
fn read_with(text: &str, separator: u8, first_line: u32) -> Option<Reading> {
    let rows: Vec<Record> = records(text, separator, first_line).take(PREAMBLE_ROWS).collect();
    let first = rows.iter().position(|row| row.width() > 1)?;
    let (title, doubt) = match under_wide_title(&rows, first) {
        Some(found) => found,
        None if first == 0 => (0, None),
        None => {
            let (header, below) = (&rows[first], &rows[first + 1..]);
            let is_padded = rows[0].fields.len() >= header.fields.len();
            let is_split = |row: &&Record| if is_padded { row.width() > 1 } else { row.fields.len() > 1 };
            let least = if is_padded { below.len().min(1) } else { below.len().div_ceil(2) };
            if first >= TITLE_ROWS
                || below.iter().filter(is_split).count() < least
                || !header.filled().any(|it| !is_number(&it.text))
            {
                return None;
            }
            let is_set_apart = rows[1..=first].iter().any(|row| row.follows_gap) || (is_padded && !below.is_empty());
            (first, (!is_set_apart && !heads_values(header, below)).then(|| either(&rows[0], header)))
        }
    };
    let fit = rows[title..].iter().filter(|row| row.fields.len() == rows[title].fields.len()).count();
    Some(Reading { fit, width: rows[title].width(), layout: doubt.map_or(Ok(Layout { separator, title }), Err) })
}

/// In a table of one column, a comma is a stray separator unless each is a decimal mark. Other separators are text.
fn of_one_column(text: &str, first_line: u32) -> Result<Layout, Problem> {
    let lines = || records(text, NONE, first_line);
    if let [first, second, _] = &Vec::from_iter(lines().take(3))[..]
        && second.follows_gap
        && first.fields[0].text.contains(' ')
        && is_names(second)
    {
        return Err(either(first, second));
    }
    let are_decimals =
        lines().all(|row| !row.fields[0].text.contains(',') || readings(&row.fields[0].text)[1].is_some());
    Ok(Layout { separator: if are_decimals { NONE } else { b',' }, title: 0 })
}

/// `named` is the separator that the file itself names.
pub(super) fn find(text: &str, named: Option<u8>, first_line: u32) -> Result<Layout, Problem> {
    let separators = named.as_ref().map_or(&b"|\t;,"[..], std::slice::from_ref);
    let readings = separators.iter().filter_map(|separator| read_with(text, *separator, first_line));
    match (readings.max_by_key(|reading| (reading.fit, reading.layout.is_ok(), reading.width)), named) {
        (Some(best), _) => best.layout,
        (None, Some(separator)) => Ok(Layout { separator, title: 0 }),
        (None, None) => of_one_column(text, first_line),
    }
}
