//! Runs the work-items of a group in turns. Each is a coroutine, which runs until it must wait.

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, Yielder};

use super::Item;
use super::warp::{self, WARP};

const STACK_BYTES: usize = 1 << 20;

pub enum Wait {
    Barrier,
    Warp(warp::Instruction),
}

impl Wait {
    /// What a work-item waits for at an intrinsic, if anything.
    pub fn at(name: &str, operands: &[u64]) -> Option<Self> {
        if name.contains("barrier") {
            return Some(Self::Barrier);
        }
        warp::Instruction::new(name, operands).map(Self::Warp)
    }
}

type Body<'a> = &'a dyn Fn(Item, &dyn Fn(Wait) -> [u64; 4]);

struct WorkItem {
    coroutine: Coroutine<[u64; 4], Wait, ()>,
    /// None once it has ended.
    wait: Option<Wait>,
}

impl WorkItem {
    fn start(item: Item, body: Body) -> Self {
        let work = move |yielder: &Yielder<_, _>, _| body(item, &|wait| yielder.suspend(wait));
        let stack = DefaultStack::new(STACK_BYTES).unwrap();
        // SAFETY: `run` drops every work-item before `body` ends.
        let coroutine = unsafe { Coroutine::with_stack_unchecked(stack, work) };
        let mut started = Self { coroutine, wait: None };
        started.resume([0; 4]);
        started
    }

    fn resume(&mut self, answer: [u64; 4]) {
        self.wait = self.coroutine.resume(answer).as_yield();
    }
}

impl Drop for WorkItem {
    fn drop(&mut self) {
        // SAFETY: a kernel's frames cannot be unwound, and own nothing.
        unsafe { self.coroutine.force_reset() }
    }
}

pub fn run(items: impl Iterator<Item = Item>, body: Body) -> Result<(), String> {
    let mut items = Vec::from_iter(items.map(|item| WorkItem::start(item, body)));
    while items.iter().any(|item| item.wait.is_some()) {
        items.chunks_mut(WARP).try_for_each(run_to_barrier)?;
        items.iter_mut().filter(|item| item.wait.is_some()).for_each(|item| item.resume([0; 4]));
    }
    Ok(())
}

fn run_to_barrier(lanes: &mut [WorkItem]) -> Result<(), String> {
    loop {
        let waiting = lanes.iter().enumerate().filter_map(|(lane, item)| match &item.wait {
            Some(Wait::Warp(instruction)) => Some((lane, instruction)),
            _ => None,
        });
        let waiting = Vec::from_iter(waiting);
        if waiting.is_empty() {
            return Ok(());
        }
        for (lane, answer) in warp::answers(&waiting)? {
            lanes[lane].resume([answer, 0, 0, 0]);
        }
    }
}
