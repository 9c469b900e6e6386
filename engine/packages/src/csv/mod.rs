//! CSV as spreadsheets in any locale save it. What could be read in two ways is refused, with its line.

mod layout;
mod numbers;
mod records;

use std::collections::HashSet;

use self::numbers::{is_list, is_number, readings};
use self::records::{Field, Quotes, Record, records};
use crate::Problem;

/// One cell that is not empty.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// A finite number.
    Number(f64),
    /// `true` or `false`, in any letter case.
    Bool(bool),
    /// Anything else, without the spaces around it.
    Text(String),
}

/// One row that is not empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The line of the file on which it starts.
    pub line: u32,
    /// Each cell that is not empty, with its column.
    pub cells: Vec<(usize, Cell)>,
}

/// A CSV file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The header's names. A column with no name has no cells.
    pub columns: Vec<String>,
    /// The rows below the header.
    pub rows: Vec<Row>,
}

/// What the whole file says of how to read one cell.
struct Conventions {
    separator: u8,
    /// Quotes then say nothing.
    quotes_all: bool,
    /// The columns that hold a cell like `1,2,3`, beside which `1,2` is no number.
    lists: HashSet<usize>,
    /// Whether some number reads only with a decimal point, and whether one does only with a decimal comma.
    marks: [bool; 2],
}

impl Conventions {
    fn of(header: &Record, body: &[Record], separator: u8) -> Self {
        let cells = || body.iter().flat_map(|record| record.fields.iter().enumerate());
        let quotes_all = body.iter().chain([header]).flat_map(Record::filled).all(|it| it.quotes != Quotes::None);
        let lists = cells().filter(|(_, field)| is_list(&field.text)).map(|(column, _)| column).collect();
        let mut conventions = Self { separator, quotes_all, lists, marks: [false; 2] };
        for (column, field) in cells().filter(|(_, field)| field.text.contains(['.', ','])) {
            match readings(&field.text) {
                _ if conventions.is_text(column, field) => {}
                [Some(_), None] => conventions.marks[0] = true,
                [None, Some(_)] => conventions.marks[1] = true,
                _ => {}
            }
        }
        conventions
    }

    /// Whether it is text whatever it looks like.
    fn is_text(&self, column: usize, field: &Field) -> bool {
        (field.quotes == Quotes::Needless && !self.quotes_all)
            || (field.text.contains(',') && self.lists.contains(&column))
    }

    fn read(&self, column: usize, field: &Field) -> Result<Cell, Problem> {
        let text = field.text.as_str();
        if self.is_text(column, field) {
            return Ok(Cell::Text(text.into()));
        }
        // Between commas, a comma in a cell may as well part the items of a list, and so is weak evidence.
        let has_commas = self.separator == b',';
        let doubt = |message: String, help: &str| Err(Problem::new(message).help(help.to_string()));
        match (readings(text), self.marks) {
            ([Some(a), Some(b)], _) if a == b => Ok(Cell::Number(a)),
            ([None, Some(number)], [true, _]) if has_commas => doubt(
                format!("\"{text}\" could be {number} or a text, since other numbers here have a decimal point"),
                "write a number with a point, or a text with a space after its comma",
            ),
            ([Some(number), None] | [None, Some(number)], _) | ([Some(number), _], [true, false]) => {
                Ok(Cell::Number(number))
            }
            ([_, Some(number)], [false, true]) if !has_commas || text.contains(',') => Ok(Cell::Number(number)),
            ([Some(number), _], [_, false]) if self.separator != b';' && !text.contains(',') => {
                Ok(Cell::Number(number))
            }
            ([Some(a), Some(b)], _) => doubt(
                format!("\"{text}\" could be {a} or {b}"),
                "write it with no thousands mark, or with a fourth decimal",
            ),
            _ => Ok(text.to_ascii_lowercase().parse().map_or_else(|_| Cell::Text(text.into()), Cell::Bool)),
        }
    }
}

fn check_quotes(record: &Record) -> Result<(), Problem> {
    if record.fields.iter().all(|field| field.quotes != Quotes::Broken) {
        return Ok(());
    }
    let help = "put the whole cell in double quotes, straight after the separator, and double each quote within it";
    Err(Problem::new("a double quote is opened and never closed at the end of its cell")
        .at_line(record.line)
        .help(help.to_string()))
}

fn check_header(header: &Record) -> Result<(), Problem> {
    if header.filled().all(|field| is_number(&field.text)) {
        return Err(Problem::new("the table has no header: a row that names its columns").at_line(header.line));
    }
    let mut names = HashSet::new();
    for name in header.filled() {
        let is_new = names.insert(name.text.to_lowercase());
        if !is_new {
            return Err(Problem::new(format!("two columns are named \"{}\"", name.text)).at_line(header.line));
        }
    }
    check_quotes(header)
}

/// Refuses a row that has a separator too many. `are_alike` says whether all rows are equally long.
fn check_length(record: &Record, header: &Record, are_alike: bool) -> Result<(), Problem> {
    let is_named = |column: usize| header.fields.get(column).is_some_and(|name| !name.text.is_empty());
    let unnamed = record.fields.iter().enumerate().find(|(column, field)| !field.text.is_empty() && !is_named(*column));
    let is_spaced = |record: &Record| record.filled().any(|field| field.is_spaced);
    // With its last cell empty, such a row fills no column too many. But all rows may end with a separator.
    let is_shifted =
        record.fields.len() > header.fields.len() && (!are_alike || (is_spaced(record) && !is_spaced(header)));
    let message = match unnamed {
        Some((column, field)) => format!("\"{}\" is in column {}, which has no name", field.text, column + 1),
        None if is_shifted => {
            format!("the row has {} cells, and the header {}", record.fields.len(), header.fields.len())
        }
        None => return Ok(()),
    };
    let help = format!(
        "put text that holds the separator in double quotes, or name the column on line {}; start a title with \"# \"",
        header.line
    );
    Err(Problem::new(message).at_line(record.line).help(help))
}

/// The separator that a first line such as `sep=;` names, and the text after that line.
fn named_separator(text: &str) -> Option<(u8, &str)> {
    let (line, rest) = text.split_once(['\r', '\n'])?;
    let separator = *line.trim_start_matches('"').strip_prefix("sep=")?.as_bytes().first()?;
    let ends_in_return = text[line.len()..].starts_with('\r');
    let body = if ends_in_return { rest.strip_prefix('\n').unwrap_or(rest) } else { rest };
    separator.is_ascii().then_some((separator, body))
}

impl Table {
    /// Reads CSV whose separator is a comma, a semicolon, a tab or a bar.
    pub fn read(text: &str) -> Result<Self, Problem> {
        let (named, text, first_line) =
            named_separator(text).map_or((None, text, 1), |(named, rest)| (Some(named), rest, 2));
        let layout = layout::find(text, named, first_line)?;
        let mut all = records(text, layout.separator, first_line).skip(layout.title);
        let Some(header) = all.next() else { return Ok(Self::default()) };
        check_header(&header)?;
        // Files that were joined, or printed in pages, repeat it.
        let body: Vec<Record> = all.filter(|record| header.width() == 1 || record.fields != header.fields).collect();
        let conventions = Conventions::of(&header, &body, layout.separator);
        let are_alike = body.iter().all(|record| record.fields.len() == body[0].fields.len());
        let mut rows = Vec::with_capacity(body.len());
        for record in &body {
            check_quotes(record)?;
            check_length(record, &header, are_alike)?;
            let filled = record.fields.iter().enumerate().filter(|(_, field)| !field.text.is_empty());
            let cells: Result<_, Problem> =
                filled.map(|(column, field)| Ok((column, conventions.read(column, field)?))).collect();
            rows.push(Row { line: record.line, cells: cells.map_err(|problem| problem.at_line(record.line))? });
        }
        Ok(Self { rows, columns: header.fields.into_iter().map(|field| field.text).collect() })
    }
}
