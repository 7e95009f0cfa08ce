//! Shows diagnostics, with an excerpt of the source where there is one.

use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use ocl_opt::driver::{self, Warning};
use ocl_opt::{CompileError as Error, Diagnostic, Position};

/// Prints the diagnostics, if there are any.
pub fn exit_status(outcome: Result<(), Error>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    for diagnostic in &error.diagnostics {
        // There is nowhere left to report a failure to.
        let _ = writeln!(anstream::stderr(), "{}\n", render(Level::ERROR, diagnostic));
    }
    ExitCode::from(if error.is_usage() { 2 } else { 1 })
}

pub fn warn(warning: Warning) {
    let _ = match warning {
        Warning::Clang(text) => write!(anstream::stderr(), "{text}"),
        Warning::Ours(it) => writeln!(anstream::stderr(), "{}", render(Level::WARNING, &it)),
    };
}

/// Makes a panic, a fatal error in LLVM or a signal end in a message and exit status 1.
pub fn handle_crashes() {
    const ADVICE: &str = "if the input is valid, this is a bug; please report it with the input";
    std::panic::set_hook(Box::new(|panic| {
        let _ = writeln!(std::io::stderr(), "error: internal error: {panic}\n  = help: {ADVICE}");
        std::process::exit(1);
    }));
    driver::on_crash(|crash| {
        // The message is written in pieces with no allocation, because the heap may be broken.
        let mut stderr = std::io::stderr();
        let _ = write!(stderr, "error: LLVM gave up");
        let _ = crash.function.map(|name| write!(stderr, " on '{name}'"));
        let _ = writeln!(stderr, ": {}\n  = help: {ADVICE}", crash.reason.unwrap_or("it crashed"));
    });
}

fn render(level: Level, diagnostic: &Diagnostic) -> String {
    let mut group = Group::with_title(level.primary_title(diagnostic.to_string()));
    if let Some(position) = &diagnostic.position {
        let path = Path::new(&position.file);
        let here = std::env::current_dir().unwrap_or_default();
        let name = path
            .strip_prefix(here)
            .or(path.strip_prefix("."))
            .unwrap_or(path)
            .display()
            .to_string();
        // The path comes from the input's debug information, so it could name a device.
        let bytes = path.is_file().then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
        group = match span(&bytes, position, diagnostic) {
            Some(span) => {
                let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
                let span = text(&bytes[..span.start]).len()..text(&bytes[..span.end]).len();
                let snippet = Snippet::source(text(&bytes)).path(name).fold(true);
                group.element(snippet.annotation(AnnotationKind::Primary.span(span)))
            }
            None => group.element(Origin::path(name).line(position.line as usize)),
        };
    }
    // A tool's own report keeps its form, so that editors can follow its file names.
    let (report, note) = match diagnostic.note.as_deref() {
        Some(report) if report.contains('\n') => (format!("{report}\n"), None),
        note => (String::new(), note),
    };
    for (level, text) in [(Level::NOTE, note), (Level::HELP, diagnostic.help.as_deref())] {
        group = group.elements(text.map(|text| level.message(text)));
    }
    report + &Renderer::styled().render(&[group])
}

/// The word at the position; or, in a declaration, the name of the argument or the kernel.
fn span(source: &[u8], position: &Position, diagnostic: &Diagnostic) -> Option<Range<usize>> {
    let lines = source.split_inclusive(|&byte| byte == b'\n');
    let line: usize = lines.take(position.line as usize - 1).map(<[u8]>::len).sum();
    let start = line + position.column.saturating_sub(1) as usize;
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let mut words = source.get(start..)?.chunk_by(|a, b| is_letter(a) && is_letter(b)).scan(
        start,
        |at, word| {
            *at += word.len();
            Some((word, *at - word.len()..*at))
        },
    );
    let first = words.clone().next()?.1;
    let name = diagnostic
        .argument
        .as_ref()
        .or(diagnostic.kernel.as_ref())
        .filter(|_| position.column == 0);
    let named = name.and_then(|name| {
        words
            .by_ref()
            .take_while(|(word, _)| *word != b"{")
            .find(|(word, _)| *word == name.as_bytes())
    });
    Some(named.map_or(first, |(_, span)| span))
}
