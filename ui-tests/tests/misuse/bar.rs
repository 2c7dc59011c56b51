//! What every error must be: the only one for its mistake, at the user's code, with the type in its
//! first line, and with advice.
//!
//! A comment marks each line that has a mistake. The error's code is optional.
//!
//! | Mark | The error |
//! |---|---|
//! | `//~ E0277 text` | is ours: its first line has this text, which names a type, and it gives advice |
//! | `//~ E0277 on text` | is in the compiler's words, and its first line has this text |
//! | `//~ E0502` | is in the compiler's words |

/// Advice is a note, or the second half of a message, that starts with one of these.
const VERBS: [&str; 16] = [
    "add", "borrow", "derive", "give", "insert", "list", "make", "merge", "move", "name", "read",
    "remove", "return", "take", "use", "write",
];

struct Error<'a> {
    text: Vec<&'a str>,
    /// Its line in the case, if that is where it points.
    line: Option<usize>,
}

impl Error<'_> {
    fn gives_advice(&self) -> bool {
        let notes = self.text.iter().filter_map(|line| line.trim_start().strip_prefix("= note: "));
        let mut first_words =
            notes.chain(self.text[0].split("; ").skip(1)).filter_map(|s| s.split(' ').next());
        first_words.any(|word| VERBS.contains(&word))
    }

    fn meets(&self, mark: &str) -> Result<(), &'static str> {
        let has_code = mark.starts_with("E0");
        let (code, text) = if has_code { mark.split_at(5) } else { ("", mark) };
        let (text, first) = (text.trim(), self.text[0]);
        let quoted = text.strip_prefix("on ");
        if has_code && !first.starts_with(&format!("error[{code}]")) {
            Err("has another code")
        } else if !first.contains(quoted.unwrap_or(text)) {
            Err("says something else")
        } else if quoted.is_some() || text.is_empty() {
            Ok(())
        } else if !text.contains('`') {
            Err("names no type")
        } else if !self.gives_advice() {
            Err("does not say what to do")
        } else {
            Ok(())
        }
    }
}

fn errors<'a>(case: &str, output: &'a str) -> Vec<Error<'a>> {
    let lines: Vec<_> = output.lines().collect();
    let starts = |line: &str| line.starts_with("error") || line.starts_with("warning");
    let blocks = lines.chunk_by(|_, next| !starts(next));
    let error = |text: &[&'a str]| {
        let place = text.iter().find_map(|line| line.trim_start().strip_prefix("--> "));
        let line =
            place.and_then(|place| place.strip_prefix(case)?.split(':').nth(1)?.parse().ok());
        Error { text: text.to_vec(), line }
    };
    blocks.filter(|text| text[0].starts_with("error")).map(error).collect()
}

/// Each way in which the compiler's `output` for a case falls short.
pub fn faults(case: &str, source: &str, output: &str, follow_on: bool) -> Vec<String> {
    let (mut errors, mut faults) = (errors(case, output), Vec::new());
    for (number, line) in (1..).zip(source.lines()) {
        let Some((_, mark)) = line.split_once("//~ ") else { continue };
        let here: Vec<_> = errors.extract_if(.., |error| error.line == Some(number)).collect();
        let verdict = match here.as_slice() {
            [] => Err("is missing"),
            [_, _, ..] if !follow_on => Err("is one of several"),
            [first, ..] => first.meets(mark),
        };
        if let Err(fault) = verdict {
            let found: Vec<_> = here.iter().map(|error| error.text[0]).collect();
            faults.push(format!("{case}:{number}: the error {fault}: {found:?}"));
        }
    }
    faults.extend(
        errors.iter().map(|error| format!("{case}: not marked: {}", error.text.join("\n"))),
    );
    faults
}

#[test]
fn the_bar_refuses_each_kind_of_poor_error() {
    const GOOD: &str = "error[E0277]: `A` is odd\n --> a.rs:1:1\n  = note: add `B`\n";
    let judge =
        |output: &str| faults("a.rs", "f(); //~ E0277 `A` is odd", output, false).join("\n");
    assert_eq!(judge(GOOD), "");
    assert!(judge("").contains("is missing"));
    assert!(judge(&GOOD.repeat(2)).contains("is one of several"));
    assert!(judge(&GOOD.replace("a.rs", "ecs/src/lib.rs")).contains("not marked"));
    assert!(judge(&GOOD.replace("E0277", "E0599")).contains("has another code"));
    assert!(judge(&GOOD.replace("`A`", "it")).contains("says something else"));
    assert!(judge(&GOOD.replace("add", "required for")).contains("does not say what to do"));
}
