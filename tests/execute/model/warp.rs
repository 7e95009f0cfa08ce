//! The instructions with which the 32 threads of a warp exchange values.
//!
//! A `.sync` instruction waits for the lanes that its mask names. The model has no `activemask`,
//! whose answer depends on how the lanes are scheduled.

pub const WARP: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Barrier,
    Ballot,
    Shuffle,
}

pub struct Instruction {
    kind: Kind,
    members: u64,
    value: u64,
    source: usize,
}

impl Instruction {
    pub fn new(name: &str, operands: &[u64]) -> Option<Self> {
        let kind = match name {
            "bar.warp.sync" => Kind::Barrier,
            "vote.ballot.sync" => Kind::Ballot,
            "shfl.sync.idx.i32" => Kind::Shuffle,
            _ => return None,
        };
        let source = operands[2] as usize % WARP;
        Some(Self { kind, members: operands[0], value: operands[1], source })
    }
}

/// The lanes that go on, with their results. All others are at a barrier, or have ended.
pub fn answers(waiting: &[(usize, &Instruction)]) -> Result<Vec<(usize, u64)>, String> {
    let answer = |&(lane, own): &(usize, &Instruction)| {
        let peers =
            waiting.iter().filter(|(_, it)| (it.kind, it.members) == (own.kind, own.members));
        let present: u64 = peers.clone().map(|(lane, _)| 1 << lane).sum();
        let result = match own.kind {
            _ if present != own.members => return None,
            Kind::Barrier => 0,
            Kind::Ballot => peers.map(|(lane, it)| (it.value & 1) << lane).sum(),
            // What comes from a lane outside the mask is unpredictable.
            Kind::Shuffle => peers
                .clone()
                .find(|(lane, _)| *lane == own.source)
                .map_or(0xbad, |(_, it)| it.value),
        };
        Some((lane, result))
    };
    let ready = Vec::from_iter(waiting.iter().filter_map(answer));
    if ready.is_empty() {
        return Err(format!("the mask of a {:?} names lanes that never come", waiting[0].1.kind));
    }
    Ok(ready)
}
