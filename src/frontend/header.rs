//! The declarations of the built-in functions, as clang's `opencl-c.h` has them.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

pub const PATH: &str = env!("OCL_OPT_OPENCL_HEADER");
const TEXT: &str = include_str!(env!("OCL_OPT_OPENCL_HEADER"));

/// The macros with which the header spells attributes.
const ATTRIBUTES: [&str; 4] = ["__ovld", "__conv", "__purefn", "__cnfn"];

enum Kind {
    /// A condition, a pragma, or the definition of one of [`ATTRIBUTES`].
    Directive,
    Function(&'static str),
}

/// Some whole lines of the header, from the one with the number `line`.
struct Piece {
    kind: Kind,
    line: usize,
    text: &'static str,
}

static PIECES: LazyLock<Vec<Piece>> = LazyLock::new(split);

/// Whether some version or extension of OpenCL C has a function of this name.
pub fn declares(name: &str) -> bool {
    static NAMES: LazyLock<HashSet<&str>> =
        LazyLock::new(|| PIECES.iter().filter_map(Piece::function).collect());
    NAMES.contains(name)
}

/// A header that declares only the functions of these names, less the declarations that span one
/// of the lines `left_out`. Everything keeps the number of its line.
pub fn excerpt(names: &BTreeSet<String>, left_out: &BTreeSet<usize>) -> String {
    let (mut text, mut line) = ("#pragma clang system_header\n".to_owned(), 2);
    for piece in PIECES.iter() {
        let lines = piece.line..piece.line + piece.text.lines().count();
        let is_wanted = piece.function().is_none_or(|name| names.contains(name));
        if is_wanted && left_out.range(lines.clone()).next().is_none() {
            text += &"\n".repeat(piece.line.saturating_sub(line));
            text += piece.text;
            line = lines.end;
        }
    }
    for attribute in ATTRIBUTES {
        text += &format!("#undef {attribute}\n");
    }
    text
}

impl Piece {
    fn function(&self) -> Option<&'static str> {
        match self.kind {
            Kind::Directive => None,
            Kind::Function(name) => Some(name),
        }
    }
}

/// In the header, no declaration shares a line with another or with a block comment.
fn split() -> Vec<Piece> {
    let mut pieces = Vec::new();
    let (mut start, mut first_line, mut end) = (0, 1, 0);
    for (number, line) in (1..).zip(TEXT.split_inclusive('\n')) {
        end += line.len();
        let (text, last) = (&TEXT[start..end], line.trim_end());
        let kind = match text.trim_start().as_bytes() {
            [] | [b'/', b'/', ..] => None,
            [b'/', b'*', ..] if last.ends_with("*/") => None,
            [b'#', ..] if !last.ends_with('\\') => is_needed(text).then_some(Kind::Directive),
            [b'/' | b'#', ..] => continue,
            _ if last.contains(';') => function_in(text).map(Kind::Function),
            _ => continue,
        };
        pieces.extend(kind.map(|kind| Piece { kind, line: first_line, text }));
        (start, first_line) = (end, number + 1);
    }
    pieces
}

/// The other directives would change the macros that the program sees.
fn is_needed(directive: &str) -> bool {
    let mut words = directive.trim_start().trim_start_matches('#').split_whitespace();
    match words.next() {
        Some("define") => words.next().is_some_and(|name| ATTRIBUTES.contains(&name)),
        Some("include" | "undef") => false,
        _ => true,
    }
}

fn function_in(declaration: &str) -> Option<&str> {
    // An attribute with parentheses of its own may come first.
    let (head, _) = declaration.rsplit("__ovld").next()?.split_once('(')?;
    head.trim_end().rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_declaration_is_found() {
        let found: usize = PIECES.iter().filter_map(Piece::function).count();
        let is_declaration = |line: &&str| {
            line.contains("__ovld") && !line.starts_with(['#', '/']) && !line.starts_with(" *")
        };
        assert_eq!(found, TEXT.lines().filter(is_declaration).count());
        assert!(["fmax", "atom_inc", "read_imagef", "arm_dot_acc"].into_iter().all(declares));
        assert!(!["x", "sizeof", "__attribute__", "defined"].into_iter().any(declares));
    }

    #[test]
    fn an_excerpt_keeps_the_numbers_of_its_lines() {
        let text = excerpt(&BTreeSet::from(["fmax".to_owned()]), &BTreeSet::new());
        let kept = text.lines().zip(TEXT.lines()).filter(|(line, _)| line.contains("fmax("));
        assert!(kept.clone().count() > 20 && kept.clone().all(|(line, other)| line == other));
        assert!(!text.contains("fmin("));
    }
}
