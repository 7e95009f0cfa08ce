//! Reads the text that LLVM's R600 back end prints.

use std::collections::HashMap;

use super::Outcome;
use super::alu::{self, Operation};

/// The tables follow the code, so a null pointer reaches none of them.
pub const FIRST_TABLE: u32 = 0x10_0000;
/// The register `SQ_PGM_RESOURCES_LS`, which comes before each kernel.
const RESOURCES: &str = "\t.long\t166100\n";
/// The most that the count field of an ALU clause, and of a fetch clause, can say.
const LONGEST_CLAUSES: (usize, usize) = (127, 15);

pub struct Assembly {
    pub kernels: HashMap<String, Outcome<Code>>,
    pub tables: Vec<u8>,
}

pub struct Code {
    pub registers: usize,
    pub program: Vec<Control>,
}

/// An instruction of the control-flow program. `to` is an index into that.
pub enum Control {
    Alu { groups: Vec<Vec<Alu>>, pushes: bool, pops: bool, is_barrier: bool },
    Fetch(Vec<Fetch>),
    Store { words: usize, data: usize, address: Register },
    Update { operation: Operation, data: usize, address: Register },
    StoreTexel { rat: u32, data: usize, at: usize },
    Push,
    Pop(usize),
    Jump { to: usize, pops: usize },
    Else { to: usize, pops: usize },
    LoopStart { to: usize },
    Break { to: usize },
    LoopEnd { to: usize },
    End,
}

pub enum Fetch {
    Vertex {
        bytes: usize,
        to: usize,
        address: Register,
        offset: u16,
        buffer: u32,
    },
    /// A swizzle's selectors are `XYZW01_`, and a coordinate's kind is `N` or `U`.
    Sample {
        to: (usize, String),
        at: (usize, String),
        resource: u32,
        sampler: u32,
        kinds: String,
    },
}

pub struct Alu {
    pub action: Action,
    pub sources: Vec<Source>,
    /// The value of the predicate for which it runs.
    pub only_if: Option<bool>,
}

pub enum Action {
    Compute { operation: Operation, to: Destination, is_transcendental: bool },
    LocalRead { bytes: usize, is_signed: bool },
    LocalWrite { bytes: usize },
    LocalAtomic { operation: Operation, returns: bool },
}

#[derive(Clone, Copy)]
pub enum Destination {
    Register { register: Register, is_masked: bool },
    AddressRegister,
    Predicate,
    ExecuteMask,
}

#[derive(Clone, Copy)]
pub struct Register {
    pub number: usize,
    pub channel: usize,
    pub is_relative: bool,
}

pub enum Source {
    Register(Register),
    Constant(u32),
    /// A byte address in constant buffer 0.
    Parameter(u32),
    /// A result of the group before: `PV.X` to `PV.W`, then `PS`.
    Previous(usize),
    LocalQueue,
    Negated(Box<Source>),
    Absolute(Box<Source>),
}

type Symbols<'a> = HashMap<&'a str, u32>;

impl Assembly {
    pub fn parse(text: &str) -> Self {
        let (tables, symbols) = tables(text.rsplit("-- End function").next().unwrap());
        let kernels = text.split(RESOURCES).skip(1).map(|text| {
            let resources: usize = text.split_whitespace().nth(1).unwrap().parse().unwrap();
            let name = between(text, "-- Begin function ", "\n").unwrap();
            let program = program(text.split("\n.Lfunc_end").next().unwrap(), &symbols);
            (name.to_owned(), program.map(|program| Code { registers: resources % 256, program }))
        });
        Self { kernels: kernels.collect(), tables }
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

fn unreadable(line: &str) -> String {
    format!("the model has no instruction `{line}`")
}

fn tables(text: &str) -> (Vec<u8>, Symbols<'_>) {
    let (mut bytes, mut symbols) = (Vec::new(), Symbols::new());
    for line in text.lines() {
        let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let first = words.next().unwrap_or("");
        let mut number = || match words.next()? {
            hex if hex.starts_with("0x") => i128::from_str_radix(&hex[2..], 16).ok(),
            decimal => decimal.parse().ok(),
        };
        if let Some(size) = [".byte", ".short", ".long", ".quad"].iter().position(|&d| d == first) {
            bytes.extend(&number().expect(line).to_le_bytes()[..1 << size]);
        } else if first == ".zero" {
            bytes.resize(bytes.len() + number().unwrap() as usize, number().unwrap_or(0) as u8);
        } else if first == ".p2align" {
            bytes.resize(bytes.len().next_multiple_of(1 << number().unwrap()), 0);
        } else if first == ".ascii" || first == ".asciz" {
            bytes.extend(unescape(line.split_once('"').unwrap().1));
            bytes.extend((first == ".asciz").then_some(0));
        } else if let Some(symbol) = first.strip_suffix(':') {
            symbols.insert(symbol, FIRST_TABLE + bytes.len() as u32);
        }
    }
    // The back end reads the last bytes as part of a word.
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    (bytes, symbols)
}

/// The bytes up to the closing quote.
fn unescape(text: &str) -> impl Iterator<Item = u8> {
    let mut rest = text.bytes();
    std::iter::from_fn(move || match rest.next()? {
        b'"' => None,
        b'\\' => Some(match rest.next()? {
            digit @ b'0'..=b'3' => {
                rest.by_ref().take(2).fold(digit - b'0', |byte, digit| byte * 8 + (digit - b'0'))
            }
            letter => "btn fr".find(char::from(letter)).map_or(letter, |index| 8 + index as u8),
        }),
        byte => Some(byte),
    })
}

fn program(text: &str, symbols: &Symbols) -> Outcome<Vec<Control>> {
    // The control-flow program comes first, at address 0.
    let (mut parts, mut address) = (HashMap::<usize, Vec<&str>>::new(), 0);
    for line in text.lines().filter(|line| line.starts_with('\t')) {
        let line = line.split(';').next().unwrap().trim();
        if let Some(start) = between(line, "clause starting at ", ":") {
            address = start.parse().unwrap();
        } else if !line.is_empty() && !line.starts_with('.') && line != "PAD" {
            parts.entry(address).or_default().push(line);
        }
    }
    let clause = |line: &str| {
        let words = words(line);
        let (count, address) =
            (words.get(1)?.parse::<usize>().ok()?, words.get(2)?.strip_prefix('@')?);
        Some((count, parts.get(&address.parse().ok()?)?))
    };
    let instruction = |&line: &&str| match (words(line)[0], clause(line)) {
        (name @ ("ALU" | "ALU_PUSH_BEFORE" | "ALU_POP_AFTER"), Some((count, lines)))
            if count <= LONGEST_CLAUSES.0 =>
        {
            let before_barrier = lines.strip_suffix(&["GROUP_BARRIER"]);
            Ok(Control::Alu {
                groups: groups(before_barrier.unwrap_or(lines), line, symbols)?,
                pushes: name == "ALU_PUSH_BEFORE",
                pops: name == "ALU_POP_AFTER",
                is_barrier: before_barrier.is_some(),
            })
        }
        ("TEX", Some((count, lines))) if count <= LONGEST_CLAUSES.1 => {
            let fetches = lines.iter().map(|line| fetch(line).ok_or_else(|| unreadable(line)));
            fetches.collect::<Outcome<_>>().map(Control::Fetch)
        }
        _ => control(line).ok_or_else(|| format!("`{line}` cannot be in the control-flow program")),
    };
    parts[&0].iter().map(instruction).collect()
}

fn words(line: &str) -> Vec<&str> {
    line.split([' ', ',']).filter(|word| !word.is_empty()).collect()
}

fn number_after<T: std::str::FromStr>(prefix: &str, word: &str) -> Option<T> {
    word.strip_prefix(prefix)?.parse().ok()
}

fn channel(letter: &str) -> Option<usize> {
    ["X", "Y", "Z", "W"].iter().position(|name| name.eq_ignore_ascii_case(letter))
}

/// A whole register, and the channels that are written after it.
fn vector(word: &str) -> Option<(usize, String)> {
    let (name, channels) = word.split_once('.').unwrap_or((word, ""));
    Some((number_after("T", name)?, channels.to_owned()))
}

fn register(word: &str) -> Option<Register> {
    let (name, letter) = word.trim_end_matches('+').rsplit_once('.')?;
    let base = between(name, "T(", " + AR.x)");
    let number = base.or(name.strip_prefix('T'))?.parse().ok()?;
    Some(Register { number, channel: channel(letter)?, is_relative: base.is_some() })
}

fn control(line: &str) -> Option<Control> {
    let to = |word| number_after("@", word);
    let pops = |word| number_after("POP:", word);
    Some(match words(line)[..] {
        ["MEM_RAT_CACHELESS", "STORE_RAW", data, address, _] => {
            let (data, channels) =
                vector(data).filter(|(_, channels)| "XYZW".starts_with(channels))?;
            Control::Store { words: channels.len(), data, address: register(address)? }
        }
        ["MEM_RAT", "STORE_TYPED", rat, data, at, _] => Control::StoreTexel {
            rat: between(rat, "(", ")")?.parse().ok()?,
            data: vector(data)?.0,
            at: vector(at)?.0,
        },
        ["MEM_RAT", name, data, address] => Control::Update {
            operation: alu::atomic(name.trim_start_matches("ATOMIC_"))?,
            data: vector(data)?.0,
            address: register(address)?,
        },
        ["PUSH", ..] => Control::Push,
        ["POP", _, count] => Control::Pop(pops(count)?),
        ["JUMP", target, count] => Control::Jump { to: to(target)?, pops: pops(count)? },
        ["ELSE", target, count] => Control::Else { to: to(target)?, pops: pops(count)? },
        ["LOOP_START_DX10", target] => Control::LoopStart { to: to(target)? },
        ["LOOP_BREAK", target] => Control::Break { to: to(target)? },
        ["END_LOOP", target] => Control::LoopEnd { to: to(target)? },
        ["CF_END"] => Control::End,
        _ => return None,
    })
}

fn fetch(line: &str) -> Option<Fetch> {
    Some(match words(line)[..] {
        ["TEX_SAMPLE", to, at, resource, sampler, kinds] => Fetch::Sample {
            to: vector(to)?,
            at: vector(at)?,
            resource: number_after("RID:", resource)?,
            sampler: number_after("SID:", sampler)?,
            kinds: kinds.strip_prefix("CT:")?.to_owned(),
        },
        [name, to, address, offset, buffer] => Fetch::Vertex {
            bytes: number_after::<usize>("VTX_READ_", name)? / 8,
            to: vector(to).filter(|(_, channels)| "XYZW".starts_with(channels))?.0,
            address: register(address)?,
            // The encoding keeps only these bits, whatever the text says.
            offset: offset.parse::<i64>().ok()? as u16,
            buffer: number_after("#", buffer)?,
        },
        _ => return None,
    })
}

/// A star marks the last instruction of a group, and the group's literals follow it.
fn groups(mut lines: &[&str], header: &str, symbols: &Symbols) -> Outcome<Vec<Vec<Alu>>> {
    let mut groups = Vec::new();
    while !lines.is_empty() {
        let last = lines.iter().position(|line| line.contains('*'));
        let (group, rest) = lines.split_at(last.map_or(lines.len(), |last| last + 1));
        let mut literals = Vec::new();
        lines = rest;
        while let Some(line) = lines.first().filter(|line| !line.starts_with(char::is_uppercase)) {
            for text in line.split(", ") {
                literals.push(literal(text, symbols).ok_or_else(|| unreadable(line))?);
            }
            lines = &lines[1..];
        }
        let group =
            group.iter().map(|line| alu(line, header, &literals).ok_or_else(|| unreadable(line)));
        groups.push(group.collect::<Outcome<_>>()?);
    }
    Ok(groups)
}

fn literal(text: &str, symbols: &Symbols) -> Option<u32> {
    match text.strip_prefix('@') {
        Some(symbol) => symbols.get(symbol).copied(),
        None => text.split('(').next()?.parse::<i64>().ok().map(|value| value as u32),
    }
}

fn alu(line: &str, header: &str, literals: &[u32]) -> Option<Alu> {
    let only_if = line.contains("Pred_sel_").then(|| line.contains("Pred_sel_one"));
    // A bank swizzle only says in which cycle each operand is read.
    let line = line.split("Pred_sel_").next()?.split("BS:").next()?;
    let (name, operands) = line.split_once([' ', '*'])?;
    let operands = operands.split(',').map(|operand| operand.trim_matches([' ', '*']));
    let mut operands = operands.filter(|text| !text.is_empty() && !text.contains("PredicateBit"));
    let action = match name.strip_prefix("LDS_") {
        Some(name) => {
            // The form of `CMPST` that LLVM uses returns, but is printed as the one that does not.
            let returns = operands.clone().next() == Some("OQAP") && operands.next().is_some();
            local_action(name, returns || name == "CMPST")?
        }
        None => Action::Compute {
            operation: alu::operation(name)?,
            to: destination(operands.next()?)?,
            is_transcendental: alu::is_transcendental(name),
        },
    };
    let sources = operands.map(|text| source(text, header, literals)).collect::<Option<_>>()?;
    Some(Alu { action, sources, only_if })
}

fn local_action(name: &str, returns: bool) -> Option<Action> {
    Some(match name {
        "READ_RET" => Action::LocalRead { bytes: 4, is_signed: false },
        "USHORT_READ_RET" => Action::LocalRead { bytes: 2, is_signed: false },
        "SHORT_READ_RET" => Action::LocalRead { bytes: 2, is_signed: true },
        "UBYTE_READ_RET" => Action::LocalRead { bytes: 1, is_signed: false },
        "BYTE_READ_RET" => Action::LocalRead { bytes: 1, is_signed: true },
        "WRITE" => Action::LocalWrite { bytes: 4 },
        "SHORT_WRITE" => Action::LocalWrite { bytes: 2 },
        "BYTE_WRITE" => Action::LocalWrite { bytes: 1 },
        _ => {
            Action::LocalAtomic { operation: alu::atomic(name.trim_end_matches("_RET"))?, returns }
        }
    })
}

fn destination(text: &str) -> Option<Destination> {
    Some(match text.trim_end_matches(" (MASKED)") {
        "AR.x" => Destination::AddressRegister,
        "Pred" => Destination::Predicate,
        "ExecMask" => Destination::ExecuteMask,
        name => Destination::Register { register: register(name)?, is_masked: name != text },
    })
}

/// `header` is the clause's own instruction, which says what its constant caches hold.
fn source(text: &str, header: &str, literals: &[u32]) -> Option<Source> {
    let inner = |text| source(text, header, literals).map(Box::new);
    Some(match (text, text.rsplit_once('.')) {
        _ if text.starts_with('-') => Source::Negated(inner(&text[1..])?),
        _ if text.starts_with('|') => Source::Absolute(inner(text.trim_matches('|'))?),
        ("0.0" | "0.5" | "1.0", _) => Source::Constant(text.parse::<f32>().ok()?.to_bits()),
        ("1", _) => Source::Constant(1),
        ("OQAP", _) => Source::LocalQueue,
        ("PS", _) => Source::Previous(4),
        (_, Some(("PV", letter))) => Source::Previous(channel(letter)?),
        (_, Some(("literal", letter))) => Source::Constant(*literals.get(channel(letter)?)?),
        (_, Some((row, letter))) if row.starts_with("KC") => {
            let first: u32 = between(header, &format!("{}[CB0:", &row[..3]), "-")?.parse().ok()?;
            let row: u32 = between(row, "[", "]")?.parse().ok()?;
            Source::Parameter(16 * (first + row) + 4 * channel(letter)? as u32)
        }
        _ => Source::Register(register(text)?),
    })
}
