//! Data tables: CSV as spreadsheets in any locale save it, and TOML.

use serde::de::DeserializeOwned;

use crate::Problem;

/// The header is looked for, and the separator judged, in this many rows.
const PREAMBLE_ROWS: usize = 50;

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

/// Reads TOML, and gives a problem its line.
pub fn read_toml<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    toml::from_str(text).map_err(|error| {
        Problem::new(error.message().trim()).at_byte(text.as_bytes(), error.span().map_or(0, |span| span.start))
    })
}

struct Record {
    line: u32,
    fields: Vec<String>,
}

impl Record {
    fn filled(&self) -> impl Iterator<Item = &String> {
        self.fields.iter().filter(|field| !field.is_empty())
    }
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut counted, mut line) = (0, 1);
    let records = reader.into_records().flatten().map(move |record| {
        // The reader's position is before any blank lines, and its own count knows only "\n".
        let start = record.position().map_or(counted, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        let passed = &text[std::mem::replace(&mut counted, start)..start];
        line += (passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count()) as u32;
        let unquoted = |field: &str| match field.trim().strip_prefix('"').and_then(|inner| inner.strip_suffix('"')) {
            Some(inner) if field.starts_with(' ') => inner.replace("\"\"", "\""),
            _ if field.as_bytes().contains(&b'\r') => field.trim().replace("\r\n", "\n"),
            _ => field.trim().into(),
        };
        Record { line, fields: record.iter().map(unquoted).collect() }
    });
    records.filter(|record| {
        record.filled().next().is_some_and(|first| !first.starts_with("# ") && !first.starts_with("sep="))
    })
}

/// The header is the first row of names that is more than half as wide as the table; a title or a note is narrower.
/// Returns its place among the records, and how well the separator suits: the rows that fit under it, and its width.
fn find_header(text: &str, separator: u8) -> Option<(usize, (usize, usize))> {
    let start: Vec<Record> = records(text, separator).take(PREAMBLE_ROWS).collect();
    let widest = start.iter().map(|record| record.filled().count()).max()?;
    let is_names = |record: &Record| record.filled().all(|field| readings(field) == [None; 2]);
    let mut place = start.iter().position(|record| is_names(record) && record.filled().count() * 2 > widest)?;
    if let Some(next) = start.get(place + 1).filter(|next| next.line > start[place].line + 1) {
        place += usize::from(is_names(next) && next.filled().count() > start[place].filled().count());
    }
    let fitting = start[place..].iter().filter(|record| (2..=start[place].fields.len()).contains(&record.fields.len()));
    Some((place, (fitting.count(), start[place].filled().count())))
}

fn plain_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether `digits` is a whole number with `mark` between groups of three.
fn is_grouped(digits: &str, mark: &[char]) -> bool {
    let mut groups = digits.trim_start_matches(['-', '+']).split(mark);
    let numeric = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads =
        groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && numeric(first) && !first.starts_with('0'));
    leads && digits.contains(mark) && groups.all(|group| group.len() == 3 && numeric(group))
}

/// Reads a number whose fraction follows `point`, and whose thousands may be set apart by `other` or a space.
fn number_with(text: &str, point: char, other: char) -> Option<f64> {
    let marks = [other, ' ', '\u{a0}', '\u{202f}', '\''];
    let (whole, fraction) = text.split_once(point).unwrap_or((text, ""));
    let whole = if is_grouped(whole, &marks) { whole.replace(marks, "") } else { whole.into() };
    if whole.contains(other) {
        None
    } else {
        plain_number(&if text.contains(point) { format!("{whole}.{fraction}") } else { whole })
    }
}

/// The value of a field if decimals follow a point, and if they follow a comma.
fn readings(field: &str) -> [Option<f64>; 2] {
    if !field.starts_with(|first| matches!(first, '0'..='9' | '-' | '+' | '.' | '\u{2212}')) {
        return [None; 2];
    } else if let Some(number) = plain_number(field).filter(|_| !field.as_bytes().contains(&b'.')) {
        return [Some(number); 2];
    }
    let field = field.replace('\u{2212}', "-");
    [number_with(&field, '.', ','), number_with(&field, ',', '.')]
}

impl Table {
    /// Reads CSV whose separator is a comma, a semicolon, a tab or a bar.
    pub fn read(text: &str) -> Result<Self, Problem> {
        let candidates = b"|\t;,".iter().filter_map(|&separator| Some((find_header(text, separator)?, separator)));
        let Some(((skip, _), separator)) = candidates.max_by_key(|((_, fit), _)| *fit) else {
            let first = records(text, b',').next();
            let problem = |first: Record| {
                Problem::new("the table has no header: a row that names its columns").at_line(first.line)
            };
            return first.map_or(Ok(Self::default()), |first| Err(problem(first)));
        };
        let mut body: Vec<Record> = records(text, separator).skip(skip).collect();
        let header = body.remove(0);
        let mut names = std::collections::HashSet::new();
        if let Some(twice) = header.filled().find(|name| !names.insert(name.to_lowercase())) {
            return Err(Problem::new(format!("two columns are named \"{twice}\"")).at_line(header.line));
        }
        if let Some(problem) = unclosed_quote(text, &body) {
            return Err(problem);
        }
        body.retain(|record| record.fields != header.fields);
        // A number that reads only one way, such as 0,5, tells how to read one like 1,250.
        let marked = || body.iter().flat_map(Record::filled).filter(|it| it.bytes().any(|byte| b".,".contains(&byte)));
        let fields = || marked().map(|field| readings(field));
        let shows = [0, 1].map(|way| fields().any(|both| both[way].is_some() && both[1 - way].is_none()));
        let cell = |field: &str| match (readings(field), shows) {
            ([Some(a), Some(b)], _) if a == b => Ok(Cell::Number(a)),
            ([Some(number), None] | [None, Some(number)], _) => Ok(Cell::Number(number)),
            ([Some(number), _], [true, false]) | ([_, Some(number)], [false, true]) => Ok(Cell::Number(number)),
            ([Some(number), _], _) if separator != b';' && !field.contains(',') => Ok(Cell::Number(number)),
            ([Some(a), Some(b)], _) => Err(format!(
                "\"{field}\" could be {a} or {b}; write it with no thousands mark, or with a fourth decimal"
            )),
            _ => Ok(field.to_ascii_lowercase().parse().map_or_else(|_| Cell::Text(field.into()), Cell::Bool)),
        };
        let row = |record: &Record| {
            let cells =
                record.fields.iter().enumerate().filter(|(_, field)| !field.is_empty()).map(|(column, field)| {
                    if header.fields.get(column).is_none_or(String::is_empty) {
                        let help = "name the column, or put text that holds the separator in double quotes".to_string();
                        return Err(Problem::new(format!(
                            "\"{field}\" is in column {}, which has no name",
                            column + 1
                        ))
                        .help(help));
                    }
                    Ok((column, cell(field).map_err(Problem::new)?))
                });
            let cells = cells.collect::<Result<_, _>>().map_err(|problem| problem.at_line(record.line))?;
            Ok(Row { line: record.line, cells })
        };
        Ok(Self { rows: body.iter().map(row).collect::<Result<_, Problem>>()?, columns: header.fields })
    }
}

/// A quote that is never closed swallows the rest of the file into one cell.
fn unclosed_quote(text: &str, body: &[Record]) -> Option<Problem> {
    let last = body.last()?;
    let swallowed = last.fields.last()?.contains('\n') && text.matches('"').count() % 2 == 1;
    swallowed.then(|| Problem::new("a double quote is opened and never closed").at_line(last.line))
}
