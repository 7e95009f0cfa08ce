//! `vulkan-check-pointers`: refuses to follow a pointer that this launch may not have made.
//!
//! A shader has no addresses, and the numbers that stand for them hold for one launch. So a pointer
//! is *foreign* if it may have been loaded from a buffer or from an argument, or if it leads from a
//! program-scope variable to anything but such a variable.
//!
//! ```c
//! Handle copy[2] = {handles[0], {mine}};     // `copy[0].data` is from the host,
//! copy[i].data[0] = 1;                       // so this is refused.
//! ```
//!
//! A struct often holds the host's numbers beside the kernel's own pointers, so each *member* is
//! judged by itself. All elements of an array count as one.

use std::collections::{BTreeSet, HashMap, HashSet};

use inkwell::module::Module;
use inkwell::targets::TargetData;
use inkwell::types::BasicTypeEnum;
use inkwell::values::InstructionOpcode::*;
use inkwell::values::{FunctionValue, InstructionValue};

use super::memory::targets::written_value;
use super::memory::targets::{Set, Targets, copied, inputs, is_pointer, packs, unpacks};
use super::{inlining, variables};
use crate::analysis::flow::reverse_post_order;
use crate::analysis::steps::Step;
use crate::backend::vulkan::dialect::address;
use crate::backend::vulkan::profile::{Addresses, Profile};
use crate::diagnostic::Result;
use crate::llvm::expand_constant_expressions;
use crate::llvm::{FunctionExt, InstructionExt, MemoryExt, ModuleExt, Type, Value, VariableExt};
use crate::pass::session::Session;
use crate::pass::{Pass, Run};

/// A pointer that may be at more places in its object than this counts as being anywhere.
const MOST_PLACES: usize = 16;

pub static PASS: Pass = Pass {
    name: "vulkan-check-pointers",
    summary: "refuse pointers that the host or an earlier launch may have stored",
    run: Run::Plain(run),
};

fn run(module: &Module, session: &mut Session) -> Result<()> {
    let any = |function: &FunctionValue, test: fn(InstructionValue) -> bool| {
        function.instructions().into_iter().any(test)
    };
    let has_addresses = Profile::of(session).addresses == Addresses::Physical;
    if has_addresses || !module.definitions().iter().any(|function| any(function, unpacks)) {
        return Ok(());
    }
    inlining::inline_pointer_passers(module, session);
    let lasting = module.get_globals().filter(|&global| variables::is_variable(global));
    let (lasting, data) = (Vec::from_iter(lasting.map(address)), module.target_data());
    let mut searches = HashMap::new();
    for function in module.definitions() {
        if any(&function, unpacks) {
            // This finds the pointers that were stored over the host's before they are loaded.
            function.simplify("sroa,early-cse<memssa>");
        }
        if any(&function, unpacks) || any(&function, packs) || !lasting.is_empty() {
            searches.insert(function, Search::new(function, &lasting, &data));
        }
    }
    let mut members = Members::new();
    while searches.values_mut().fold(false, |has_grown, it| it.spread(&mut members) | has_grown) {}

    session.for_each_function(module, |kernel, function| {
        let Some(access) = searches.get(&function).and_then(Search::foreign_access) else {
            return Ok(());
        };
        let error = kernel.error_at(access, "a pointer that was not made by the kernel is used");
        Err(error
            .note("the host or an earlier launch may have stored it, and a shader has no addresses")
            .help("store an index in its place, or use physical addressing")
            .into())
    });
    Ok(())
}

/// The members of each variable that may hold something foreign, by their offsets. `None` stands
/// for all.
type Members<'ctx> = HashMap<Value<'ctx>, BTreeSet<Option<i64>>>;

/// Where a pointer is in its object, if every index that is not a constant is 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    bytes: i64,
    /// The same without whole elements, for an object whose type is unknown.
    within_element: i64,
    /// Whether these count from some pointer that was loaded, and not from the object's start.
    is_relative: bool,
}

struct Search<'a, 'ctx> {
    code: Vec<InstructionValue<'ctx>>,
    data: &'a TargetData,
    targets: Targets<'ctx>,
    places: HashMap<Value<'ctx>, BTreeSet<Place>>,
    foreign: HashSet<Value<'ctx>>,
}

impl<'a, 'ctx> Search<'a, 'ctx> {
    fn new(function: FunctionValue<'ctx>, lasting: &[Value<'ctx>], data: &'a TargetData) -> Self {
        expand_constant_expressions(function);
        let blocks = reverse_post_order(function).into_iter();
        let code = Vec::from_iter(blocks.flat_map(|block| block.get_instructions()));
        let targets = Targets::trace(&code, lasting, None);
        let places = places(&code, &targets, data);
        Self { code, data, targets, places, foreign: HashSet::new() }
    }

    fn foreign_access(&self) -> Option<InstructionValue<'ctx>> {
        self.code.iter().copied().find(|&user| {
            let mut pointers = user.accessed_pointer().into_iter().collect::<Vec<_>>();
            if user.intrinsic().is_some_and(|name| name.starts_with("mem")) {
                pointers.extend(user.arguments().into_iter().filter(|&it| is_pointer(it)));
            }
            pointers.iter().any(|pointer| self.foreign.contains(pointer))
        })
    }

    /// Goes through the function once. Returns whether that found anything new.
    fn spread(&mut self, members: &mut Members<'ctx>) -> bool {
        let count = |members: &Members| members.values().map(BTreeSet::len).sum::<usize>();
        let before = self.foreign.len() + count(members);
        for &user in &self.code {
            if let Some(ends) = copied(user) {
                self.copy(members, ends, user.operand(2).as_constant_int());
            } else if let (Some(pointer), Some(value)) =
                (user.accessed_pointer(), written_value(user))
            {
                self.store(members, pointer, value);
            }
            if self.yields_foreign(members, user) {
                self.foreign.insert(user.value());
            }
        }
        self.foreign.len() + count(members) > before
    }

    fn yields_foreign(&self, members: &Members<'ctx>, user: InstructionValue<'ctx>) -> bool {
        if let Some(pointer) = user.accessed_pointer() {
            let mut words = self.words(user.moved_type());
            return user.get_opcode() != Store && words.any(|at| self.holds(members, pointer, at));
        }
        let inputs = inputs(user);
        let is_foreign = |input: &Value| self.foreign.contains(input);
        let is_own =
            |input: &Value<'ctx>| !is_foreign(input) && !self.targets.of(*input).is_empty();
        match user.get_opcode() {
            Phi | Select | InsertElement | ShuffleVector => inputs.iter().any(is_foreign),
            // The host's number may be added to an address of the kernel's.
            _ => inputs.iter().any(is_foreign) && !inputs.iter().any(is_own),
        }
    }

    fn store(&self, members: &mut Members<'ctx>, pointer: Value<'ctx>, value: Value<'ctx>) {
        for &object in self.targets.of(pointer) {
            if !self.foreign.contains(&value) && !self.outlasts(object, self.targets.of(value)) {
                continue;
            }
            let marked = members.entry(self.targets.objects[object]).or_default();
            for &place in self.places_of(pointer) {
                let is_unsure = place.is_relative || self.type_of(object).is_none();
                if is_pointer(value) && is_unsure {
                    marked.insert(None);
                } else if !place.is_relative {
                    let words = self.words(value.ty());
                    marked.extend(words.map(|at| Some(self.member(object, place, at))));
                }
            }
        }
    }

    fn copy(&self, members: &mut Members<'ctx>, [to, from]: [Value<'ctx>; 2], bytes: Option<u64>) {
        let sources = self.targets.of(from).iter();
        let content = Set::from_iter(sources.flat_map(|&it| self.targets.content_of(it)).copied());
        for &object in self.targets.of(to).iter().filter(|&&it| !self.targets.is_from_host(it)) {
            let size = self.type_of(object).and_then(|ty| ty.size(self.data));
            for &place in self.places_of(to) {
                let rest = size.map_or(0, i64::from) - place.bytes.max(0);
                let length = bytes.map_or(rest.max(4), |bytes| bytes.min(1 << 24) as i64);
                for at in (0..length).step_by(4) {
                    if self.holds(members, from, at) || self.outlasts(object, &content) {
                        let member = Some(self.member(object, place, at));
                        members.entry(self.targets.objects[object]).or_default().insert(member);
                    }
                }
            }
        }
    }

    /// Whether an object may be read after the launch that gave numbers to `targets`.
    fn outlasts(&self, object: usize, targets: &Set) -> bool {
        self.targets.is_lasting(object) && !targets.iter().all(|&it| self.targets.is_lasting(it))
    }

    /// Whether the word `at` bytes after a pointer may be foreign.
    fn holds(&self, members: &Members<'ctx>, pointer: Value<'ctx>, at: i64) -> bool {
        self.targets.of(pointer).iter().any(|&object| {
            let is_marked = |marked: &BTreeSet<_>| {
                let mut places = self.places_of(pointer);
                marked.contains(&None)
                    || places.any(|&place| marked.contains(&Some(self.member(object, place, at))))
            };
            self.targets.is_from_host(object)
                || members.get(&self.targets.objects[object]).is_some_and(is_marked)
        })
    }

    fn places_of(&self, pointer: Value<'ctx>) -> impl Iterator<Item = &Place> {
        self.places.get(&pointer).into_iter().flatten()
    }

    fn words(&self, ty: Type<'ctx>) -> impl Iterator<Item = i64> {
        (0..ty.size(self.data).map_or(1, i64::from)).step_by(4)
    }

    /// A `local` argument has none.
    fn type_of(&self, object: usize) -> Option<Type<'ctx>> {
        let root = self.targets.objects[object];
        match root.as_global_variable() {
            Some(variable) => (!variable.is_declaration()).then(|| variable.value_type()),
            None => root.as_instruction().map(MemoryExt::allocated_type),
        }
    }

    fn member(&self, object: usize, place: Place, at: i64) -> i64 {
        match self.type_of(object) {
            Some(ty) => member_at(ty, place.bytes.wrapping_add(at), self.data),
            None => place.within_element.wrapping_add(at),
        }
    }
}

/// The offset of the member that holds a byte, in the first element of each array on the way.
fn member_at(ty: Type, byte: i64, data: &TargetData) -> i64 {
    let byte = byte.rem_euclid(ty.size(data).unwrap_or(1).max(1).into());
    match ty.as_basic() {
        Some(BasicTypeEnum::StructType(record)) if record.count_fields() > 0 => {
            let member = data.element_at_offset(&record, byte as u64);
            let start = data.offset_of_element(&record, member).unwrap_or(0) as i64;
            start + member_at(ty.contained()[member as usize], byte - start, data)
        }
        _ => ty.array_element().map_or(0, |element| member_at(element, byte, data)),
    }
}

/// A pointer that a loop moves keeps the place at which it started.
fn places<'ctx>(
    code: &[InstructionValue<'ctx>],
    targets: &Targets<'ctx>,
    data: &TargetData,
) -> HashMap<Value<'ctx>, BTreeSet<Place>> {
    let starts = targets.objects.iter().map(|&root| (root, BTreeSet::from([Place::default()])));
    let mut places = HashMap::<_, _>::from_iter(starts);
    for &user in code.iter().filter(|it| is_pointer(it.value()) && it.get_opcode() != Alloca) {
        let step = Step::of(user, data).unwrap_or_default();
        let known = inputs(user).into_iter().filter_map(|input| places.get(&input)).flatten();
        let mut found = BTreeSet::from_iter(known.map(|place| Place {
            bytes: place.bytes.wrapping_add(step.constant),
            within_element: place.within_element.wrapping_add(step.within_element),
            is_relative: place.is_relative,
        }));
        if found.is_empty() || found.len() > MOST_PLACES {
            found = BTreeSet::from([Place { is_relative: true, ..Place::default() }]);
        }
        places.insert(user.value(), found);
    }
    places
}
