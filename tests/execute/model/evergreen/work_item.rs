//! Runs the control-flow program and its clauses for one work-item.

use std::collections::VecDeque;

use super::alu::Operation;
use super::assembly::{Action, Alu, Code, Control, Destination, Fetch, Register, Source};
use super::memory::{Memory, word};
use super::{GARBAGE, Outcome};
use crate::model::{Item, r600};

/// Control-flow instructions after which a loop counts as endless.
const PATIENCE: u32 = 1_000_000;
const SIGN: u32 = 1 << 31;

#[derive(PartialEq)]
pub enum Stop {
    Barrier,
    End,
}

/// An entry of the hardware's stack.
enum Saved {
    Branch { was_active: bool },
    Loop,
}

pub struct WorkItem<'a> {
    program: &'a [Control],
    next: usize,
    steps: u32,
    is_active: bool,
    stack: Vec<Saved>,
    registers: Vec<[u32; 4]>,
}

/// What does not outlive an ALU clause.
#[derive(Default)]
struct Clause {
    previous: [Option<u32>; 5],
    address: Option<u32>,
    predicate: Option<bool>,
    local_queue: VecDeque<u32>,
}

/// Applies an atomic operation, and returns the old word.
fn update(place: &mut [u8], operation: Operation, a: u32, b: u32) -> u32 {
    let old = word(place);
    place.copy_from_slice(&operation(old, a, b).to_le_bytes());
    old
}

/// One channel of a swizzle, unless it is masked.
fn select(vector: [u32; 4], selector: char) -> Option<u32> {
    let [x, y, z, w] = vector;
    Some([x, y, z, w, 0, 1f32.to_bits()]["XYZW01".find(selector)?])
}

impl<'a> WorkItem<'a> {
    pub fn new(code: &'a Code, Item { group, local }: Item) -> Self {
        let mut registers = Vec::from([local, group].map(|[x, y, z]| [x, y, z, GARBAGE]));
        registers.resize(code.registers, [GARBAGE; 4]);
        let program = &code.program;
        Self { program, next: 0, steps: 0, is_active: true, stack: Vec::new(), registers }
    }

    pub fn resume(&mut self, memory: &mut Memory) -> Outcome<Stop> {
        while self.steps < PATIENCE {
            let address = self.next;
            (self.next, self.steps) = (address + 1, self.steps + 1);
            let stop = self.step(&self.program[address], memory);
            if let Some(stop) = stop.map_err(|fault| format!("instruction {address}: {fault}"))? {
                return Ok(stop);
            }
        }
        Err("a loop does not end".into())
    }

    fn step(&mut self, control: &Control, memory: &mut Memory) -> Outcome<Option<Stop>> {
        let was_active = self.is_active;
        match *control {
            Control::Alu { ref groups, pushes, pops, is_barrier } => {
                self.stack.extend(pushes.then_some(Saved::Branch { was_active }));
                if was_active {
                    let mut clause = Clause::default();
                    groups.iter().try_for_each(|group| self.group(group, &mut clause, memory))?;
                }
                self.pop(pops.into())?;
                return Ok((is_barrier && was_active).then_some(Stop::Barrier));
            }
            Control::Push => self.stack.push(Saved::Branch { was_active }),
            Control::Pop(count) => self.pop(count)?,
            Control::Jump { to, pops } => self.skip_if_inactive(to, pops)?,
            Control::Else { to, pops } => {
                let is_reached = matches!(self.stack[..], [.., Saved::Branch { was_active: true }]);
                self.is_active = is_reached && !was_active;
                self.skip_if_inactive(to, pops)?;
            }
            Control::LoopStart { to } if !was_active => self.next = to,
            Control::LoopEnd { to } => self.next = to,
            Control::End => return Ok(Some(Stop::End)),
            _ if !was_active => {}
            Control::LoopStart { .. } => self.stack.push(Saved::Loop),
            Control::Break { to } => {
                let start = self.stack.iter().rposition(|saved| matches!(saved, Saved::Loop));
                self.stack.truncate(start.ok_or("there is no loop to leave")?);
                self.next = to + 1;
            }
            Control::Fetch(ref fetches) => {
                fetches.iter().try_for_each(|fetch| self.fetch(fetch, memory))?
            }
            Control::Store { words, data, address } => {
                let bytes = self.vector(data)?.map(u32::to_le_bytes);
                let place = memory.rat(*self.register(address, None)?, words)?;
                place.copy_from_slice(bytes[..words].as_flattened());
            }
            Control::Update { operation, data, address } => {
                let [x, _, _, w] = *self.vector(data)?;
                update(memory.rat(*self.register(address, None)?, 1)?, operation, x, w);
            }
            Control::StoreTexel { rat, data, at } => {
                r600::store_typed(memory.bound, *self.vector(data)?, *self.vector(at)?, rat)?
            }
        }
        Ok(None)
    }

    fn pop(&mut self, count: usize) -> Outcome {
        for _ in 0..count {
            let Some(Saved::Branch { was_active }) = self.stack.pop() else {
                return Err("there is no branch to pop".into());
            };
            self.is_active = was_active;
        }
        Ok(())
    }

    fn skip_if_inactive(&mut self, to: usize, pops: usize) -> Outcome {
        if self.is_active {
            return Ok(());
        }
        self.next = to;
        self.pop(pops)
    }

    fn vector(&mut self, number: usize) -> Outcome<&mut [u32; 4]> {
        let count = self.registers.len();
        let register = self.registers.get_mut(number);
        register
            .ok_or_else(|| format!("T{number} is used, but the kernel asks for {count} registers"))
    }

    fn register(&mut self, register: Register, address: Option<u32>) -> Outcome<&mut u32> {
        let offset = if register.is_relative { address.ok_or("AR is not set")? } else { 0 };
        Ok(&mut self.vector(register.number + offset as usize)?[register.channel])
    }

    fn fetch(&mut self, fetch: &Fetch, memory: &mut Memory) -> Outcome {
        match *fetch {
            Fetch::Vertex { bytes, to, address, offset, buffer } => {
                let address = self.register(address, None)?.wrapping_add(offset.into());
                let words = memory.fetch(buffer, address, bytes)?.chunks(4).map(word);
                self.vector(to)?.iter_mut().zip(words).for_each(|(channel, word)| *channel = word);
            }
            Fetch::Sample { ref to, ref at, resource, sampler, ref kinds } => {
                let (vector, mut selectors) = (*self.vector(at.0)?, at.1.chars());
                let at = [(); 4].map(|_| select(vector, selectors.next().unwrap()).unwrap_or(0));
                let normalized = [0, 1, 2, 3].map(|axis| kinds.as_bytes()[axis] == b'N');
                let texel = r600::sample(memory.bound, at, resource, sampler, normalized)?;
                for (channel, selector) in self.vector(to.0)?.iter_mut().zip(to.1.chars()) {
                    *channel = select(texel, selector).unwrap_or(*channel);
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, source: &Source, clause: &mut Clause, memory: &mut Memory) -> Outcome<u32> {
        Ok(match *source {
            Source::Register(register) => *self.register(register, clause.address)?,
            Source::Constant(value) => value,
            Source::Parameter(address) => word(memory.fetch(0, address, 4)?),
            Source::Previous(unit) => clause.previous[unit].ok_or("PV or PS holds no result")?,
            Source::LocalQueue => clause.local_queue.pop_front().ok_or("OQAP is empty")?,
            Source::Negated(ref inner) => self.read(inner, clause, memory)? ^ SIGN,
            Source::Absolute(ref inner) => self.read(inner, clause, memory)? & !SIGN,
        })
    }

    /// The instructions of a group run at once, so all of them read before any writes.
    fn group(&mut self, group: &[Alu], clause: &mut Clause, memory: &mut Memory) -> Outcome {
        let mut operands = [None; 5];
        for (index, alu) in group.iter().enumerate() {
            if let Some(wanted) = alu.only_if
                && wanted != clause.predicate.ok_or("the predicate is not set")?
            {
                continue;
            }
            let values = operands[index].insert([0; 3]);
            for (value, source) in values.iter_mut().zip(&alu.sources) {
                *value = self.read(source, clause, memory)?;
            }
        }

        let (address, mut first_free_unit) = (clause.address, 0);
        clause.previous = [None; 5];
        for (alu, operands) in group.iter().zip(operands) {
            // The four vector units come in order. What does not fit there goes to the fifth.
            let mut unit = 4;
            if let Action::Compute { to, is_transcendental: false, .. } = alu.action
                && let Destination::Register { register, .. } = to
                && register.channel >= first_free_unit
            {
                (unit, first_free_unit) = (register.channel, register.channel + 1);
            }
            let Some([a, b, c]) = operands else { continue };
            match alu.action {
                Action::Compute { operation, to, .. } => {
                    let result = operation(a, b, c);
                    match to {
                        Destination::Register { register, is_masked } => {
                            clause.previous[unit] = Some(result);
                            if !is_masked {
                                *self.register(register, address)? = result;
                            }
                        }
                        Destination::AddressRegister => clause.address = Some(result),
                        Destination::Predicate => clause.predicate = Some(result != 0),
                        Destination::ExecuteMask => self.is_active = result != 0,
                    }
                }
                Action::LocalRead { bytes, is_signed } => {
                    let value = word(memory.local(a, bytes)?);
                    let unused = if is_signed { 32 - 8 * bytes } else { 0 };
                    clause.local_queue.push_back(((value << unused) as i32 >> unused) as u32);
                }
                Action::LocalWrite { bytes } => {
                    memory.local(a, bytes)?.copy_from_slice(&b.to_le_bytes()[..bytes])
                }
                Action::LocalAtomic { operation, returns } => {
                    let old = update(memory.local(a, 4)?, operation, b, c);
                    clause.local_queue.extend(returns.then_some(old));
                }
            }
        }
        Ok(())
    }
}
