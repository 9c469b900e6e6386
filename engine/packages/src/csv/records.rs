//! Splits CSV text into rows of fields, and keeps which were in quotes.

use csv_core::{ReadFieldResult, ReaderBuilder};

/// One field, without the spaces and the quotes around it.
#[derive(Default, PartialEq)]
pub(super) struct Field {
    pub text: String,
    pub quotes: Quotes,
    /// Whether a space follows the separator before it, as one follows a comma in a sentence.
    pub is_spaced: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Quotes {
    #[default]
    None,
    /// It holds the separator, a quote or a line end.
    Needed,
    Needless,
    /// It opens with a quote, and does not end with the one that closes that.
    Broken,
}

/// One row that is neither empty nor a comment.
pub(super) struct Record {
    pub line: u32,
    pub fields: Vec<Field>,
    /// Whether an empty row or a comment lies between it and the record before.
    pub follows_gap: bool,
}

impl Record {
    pub fn filled(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| !field.text.is_empty())
    }

    pub fn width(&self) -> usize {
        self.filled().count()
    }
}

impl Field {
    /// `raw` is as the file has it, and may have line ends and a separator around it.
    fn new(raw: &str, separator: u8) -> Self {
        let raw = raw.trim_matches(['\r', '\n']);
        let raw = raw.strip_suffix(char::from(separator)).unwrap_or(raw);
        let (is_spaced, text) = (raw.starts_with(' '), raw.trim());
        let Some(opened) = text.strip_prefix('"') else {
            return Self { text: text.into(), quotes: Quotes::None, is_spaced };
        };
        let Some(inner) = opened.strip_suffix('"').filter(|inner| !inner.replace("\"\"", "").contains('"')) else {
            return Self { text: text.into(), quotes: Quotes::Broken, is_spaced };
        };
        let is_needed = inner.bytes().any(|byte| [separator, b'"', b'\r', b'\n'].contains(&byte));
        let text = inner.trim().replace("\"\"", "\"").replace("\r\n", "\n");
        Self { text, quotes: if is_needed { Quotes::Needed } else { Quotes::Needless }, is_spaced }
    }
}

fn line_ends(text: &str) -> u32 {
    (text.matches(['\r', '\n']).count() - text.matches("\r\n").count()) as u32
}

/// `first_line` is the number of the line at which `text` starts.
pub(super) fn records(text: &str, separator: u8, first_line: u32) -> impl Iterator<Item = Record> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut read = 0;
    // The reader only says where each field ends. What it writes is not used, since it has lost the quotes.
    let mut unused = [0; 1024];
    let mut next_field = move || {
        let start = read;
        loop {
            let (result, taken, _) = reader.read_field(&text.as_bytes()[read..], &mut unused);
            read += taken;
            match result {
                ReadFieldResult::Field { record_end } => return Some((start..read, record_end)),
                ReadFieldResult::End => return None,
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        }
    };
    let mut counted = 0;
    let mut line = first_line;
    let mut last_line = None;
    std::iter::from_fn(move || {
        loop {
            let (first, mut is_last) = next_field()?;
            let start = text.len() - text[first.start..].trim_start_matches(['\r', '\n']).len();
            line += line_ends(&text[counted..start]);
            counted = start;
            let mut end = first.end;
            let mut fields = vec![Field::new(&text[first], separator)];
            while !is_last {
                let span;
                (span, is_last) = next_field()?;
                end = span.end;
                fields.push(Field::new(&text[span], separator));
            }
            let record = Record { line, fields, follows_gap: last_line.is_some_and(|last| line > last + 1) };
            if record.filled().next().is_some_and(|first| !first.text.starts_with("# ")) {
                last_line = Some(line + line_ends(text[start..end].trim_end_matches(['\r', '\n'])));
                return Some(record);
            }
        }
    })
}
