//! Numbers as spreadsheets in any locale write them.

/// What sets thousands apart in any locale. A plain space does not: `100 200` is two numbers, or a name.
const GROUP_MARKS: [char; 3] = ['\u{a0}', '\u{202f}', '\''];

/// `None` also for what would not read back as it is written: `007`, or more digits than a number holds.
fn plain(text: &str) -> Option<f64> {
    let digits = text.trim_start_matches(['-', '+']);
    let is_padded = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && !is_padded)?;
    let is_long = digits.len() > 15 && digits.bytes().all(|byte| byte.is_ascii_digit());
    (!is_long || format!("{:.0}", number.abs()) == digits).then_some(number)
}

/// Whether `digits` is a whole number with `marks` between groups of three.
fn is_grouped(digits: &str, marks: &[char]) -> bool {
    let mut groups = digits.trim_start_matches(['-', '+']).split(marks);
    let numeric = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads =
        groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && numeric(first) && !first.starts_with('0'));
    leads && digits.contains(marks) && groups.all(|group| group.len() == 3 && numeric(group))
}

/// Reads a number whose fraction follows `point`, and whose thousands may be set apart by `other`.
fn with_point(text: &str, point: char, other: char) -> Option<f64> {
    let marks = [other, GROUP_MARKS[0], GROUP_MARKS[1], GROUP_MARKS[2]];
    let (whole, fraction) = text.split_once(point).unwrap_or((text, ""));
    let whole = if is_grouped(whole, &marks) { whole.replace(marks, "") } else { whole.into() };
    if whole.contains(other) || (point == ',' && text.ends_with(',')) {
        None
    } else {
        plain(&if text.contains(point) { format!("{whole}.{fraction}") } else { whole })
    }
}

/// The value of a field if decimals follow a point, and if they follow a comma.
pub(super) fn readings(field: &str) -> [Option<f64>; 2] {
    if !field.starts_with(|first| matches!(first, '0'..='9' | '-' | '+' | '.' | '\u{2212}')) {
        return [None; 2];
    } else if let Some(number) = plain(field).filter(|_| !field.as_bytes().contains(&b'.')) {
        return [Some(number); 2];
    }
    let field = field.replace('\u{2212}', "-");
    [with_point(&field, '.', ','), with_point(&field, ',', '.')]
}

/// Whether it is a number either way.
pub(super) fn is_number(field: &str) -> bool {
    readings(field) != [None; 2]
}

/// Whether it is like `1,2,3`: numbers with commas between, and no number itself.
pub(super) fn is_list(field: &str) -> bool {
    field.contains(',') && !is_number(field) && field.split(',').all(|item| is_number(item.trim()))
}
