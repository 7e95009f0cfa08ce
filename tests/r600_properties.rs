//! `r600-lower-image-args` and the reflection, over random signatures and call shapes.

mod support;

use std::collections::BTreeSet;
use std::fmt::Write;

use ocl_opt::Options;
use ocl_opt::inkwell::context::Context;
use ocl_opt::reflection::{Content, ImageType, Location, Reflection};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use support::{llvm, pipe};

#[derive(Clone, Debug, PartialEq)]
enum Argument {
    Image { ty: ImageType, written: bool },
    Sampler,
    Value(&'static str),
}

/// How a handle gets from the kernel's parameter to the getter.
#[derive(Clone, Debug)]
enum Hop {
    StackSlot,
    Returned,
    Frozen,
    /// A select whose other side is another handle of the same kind, and is never taken.
    Select(Index),
    /// A loop that swaps it twice with another handle of the same kind.
    SwappedTwice(Index),
}

#[derive(Clone, Debug)]
struct Case {
    arguments: Vec<Argument>,
    hops: Vec<Hop>,
    /// The number of helpers between the kernel and the getter.
    depth: usize,
    attached: bool,
}

const HANDLE: &str = "ptr addrspace(1)";

impl Argument {
    fn ir_type(&self) -> &str {
        if let Self::Value(ty) = self { ty } else { HANDLE }
    }

    /// Handles of one class share a series of ids.
    fn class(&self) -> Option<u8> {
        match self {
            Self::Image { written, .. } => Some(u8::from(*written)),
            Self::Sampler => Some(2),
            Self::Value(_) => None,
        }
    }

    fn metadata(&self) -> [&str; 2] {
        match self {
            Self::Image { ty, written } => {
                [ty.name(), if *written { "write_only" } else { "read_only" }]
            }
            Self::Sampler => ["sampler_t", "none"],
            Self::Value(_) => ["number", "none"],
        }
    }
}

fn arguments(images: &'static [ImageType]) -> impl Strategy<Value = Vec<Argument>> {
    let values = vec!["i8", "i16", "i32", "i64", "float", "<2 x i32>", "<3 x float>", "<4 x i32>"];
    let argument = prop_oneof![
        (select(images), any::<bool>()).prop_map(|(ty, written)| Argument::Image { ty, written }),
        Just(Argument::Sampler),
        select(values).prop_map(Argument::Value),
    ];
    prop::collection::vec(argument, 0..10)
}

fn cases() -> impl Strategy<Value = Case> {
    let hop = prop_oneof![
        Just(Hop::StackSlot),
        Just(Hop::Returned),
        Just(Hop::Frozen),
        any::<Index>().prop_map(Hop::Select),
        any::<Index>().prop_map(Hop::SwappedTwice),
    ];
    (arguments(ImageType::ALL), prop::collection::vec(hop, 0..4), 0..4usize, any::<bool>())
        .prop_map(|(arguments, hops, depth, attached)| Case { arguments, hops, depth, attached })
}

impl Case {
    fn direct(arguments: Vec<Argument>) -> Self {
        Self { arguments, hops: Vec::new(), depth: 0, attached: false }
    }

    /// A kernel that stores each handle's id, and then the first word of what has words.
    fn module(&self, with_words: bool) -> String {
        let slot = format!("%slot = alloca {HANDLE}, addrspace(5)\n");
        let mut body = if self.hops.is_empty() { String::new() } else { slot };
        for (index, argument) in self.arguments.iter().enumerate() {
            if argument.class().is_some() {
                let (handle, depth) = (self.route(&mut body, index), self.depth);
                let kind = if *argument == Argument::Sampler { "sampler" } else { "image" };
                let getter = getter(kind, depth);
                writeln!(body, "%id{index} = call i32 @{getter}({HANDLE} {handle})").unwrap();
                writeln!(body, "store volatile i32 %id{index}, {HANDLE} %out").unwrap();
            }
            match argument {
                Argument::Image { .. } if with_words => {
                    for (what, ty) in [("size", "[3 x i32]"), ("format", "[2 x i32]")] {
                        let name = format!("%{what}{index}");
                        writeln!(
                            body,
                            "{name} = call {ty} @llvm.OpenCL.image.get.{what}({HANDLE} %a{index})"
                        )
                        .unwrap();
                        writeln!(body, "{name}.0 = extractvalue {ty} {name}, 0").unwrap();
                        writeln!(body, "store volatile i32 {name}.0, {HANDLE} %out").unwrap();
                    }
                }
                Argument::Value(ty @ ("i32" | "float")) if with_words => {
                    writeln!(body, "store volatile {ty} %a{index}, {HANDLE} %out").unwrap();
                }
                _ => {}
            }
        }
        let parameters: String = (self.arguments.iter().enumerate())
            .map(|(index, argument)| format!("{} %a{index}, ", argument.ir_type()))
            .collect();
        let (attachments, nodes) = self.metadata();
        let mut module = format!(
            "define amdgpu_kernel void @k({parameters}{HANDLE} %out) {attachments} {{\n{body}ret void\n}}
             define internal {HANDLE} @same({HANDLE} %h) {{ ret {HANDLE} %h }}
             declare [3 x i32] @llvm.OpenCL.image.get.size({HANDLE})
             declare [2 x i32] @llvm.OpenCL.image.get.format({HANDLE})
             {nodes}"
        );
        for kind in ["image", "sampler"] {
            writeln!(module, "declare i32 @{}({HANDLE})", getter(kind, 0)).unwrap();
            for depth in 1..=self.depth {
                let (name, inner) = (getter(kind, depth), getter(kind, depth - 1));
                let body = format!("%id = call i32 @{inner}({HANDLE} %h) ret i32 %id");
                writeln!(module, "define i32 @{name}({HANDLE} %h) noinline optnone {{ {body} }}")
                    .unwrap();
            }
        }
        module
    }

    fn route(&self, body: &mut String, index: usize) -> String {
        let class = self.arguments[index].class();
        let peers: Vec<_> =
            (0..self.arguments.len()).filter(|&i| self.arguments[i].class() == class).collect();
        let mut from = format!("%a{index}");
        for (step, hop) in self.hops.iter().enumerate() {
            let to = format!("h{index}.{step}");
            *body += &match hop {
                Hop::StackSlot => format!(
                    "store {HANDLE} {from}, ptr addrspace(5) %slot
                     %{to} = load {HANDLE}, ptr addrspace(5) %slot\n"
                ),
                Hop::Returned => format!("%{to} = call {HANDLE} @same({HANDLE} {from})\n"),
                Hop::Frozen => format!("%{to} = freeze {HANDLE} {from}\n"),
                Hop::Select(peer) => format!(
                    "%{to}.no = call i1 @llvm.expect.i1(i1 false, i1 false)
                     %{to} = select i1 %{to}.no, {HANDLE} %a{}, {HANDLE} {from}\n",
                    peer.get(&peers)
                ),
                Hop::SwappedTwice(peer) => format!(
                    "br label %{to}.before\n{to}.before:\nbr label %{to}.loop\n{to}.loop:
                     %{to} = phi {HANDLE} [{from}, %{to}.before], [%{to}.other, %{to}.loop]
                     %{to}.other = phi {HANDLE} [%a{}, %{to}.before], [%{to}, %{to}.loop]
                     %{to}.n = phi i32 [0, %{to}.before], [%{to}.next, %{to}.loop]
                     %{to}.next = add i32 %{to}.n, 1
                     %{to}.more = icmp ult i32 %{to}.n, 2
                     br i1 %{to}.more, label %{to}.loop, label %{to}.after\n{to}.after:\n",
                    peer.get(&peers)
                ),
            };
            from = format!("%{to}");
        }
        from
    }

    /// The kernel's attachments, and the module's nodes.
    fn metadata(&self) -> (String, String) {
        let strings = |column: usize, last: &str| {
            let entries = self.arguments.iter().map(|argument| argument.metadata()[column]);
            entries
                .chain([last])
                .map(|entry| format!("!\"{entry}\""))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let repeated = |entry| vec![entry; self.arguments.len() + 1].join(", ");
        let lists = [
            ("kernel_arg_addr_space", repeated("i32 1")),
            ("kernel_arg_access_qual", strings(1, "none")),
            ("kernel_arg_type", strings(0, "int*")),
            ("kernel_arg_base_type", strings(0, "int*")),
            ("kernel_arg_type_qual", repeated("!\"\"")),
        ];
        if self.attached {
            return (
                lists.map(|(name, list)| format!("!{name} !{{{list}}}")).join(" "),
                String::new(),
            );
        }
        let sub_nodes = lists.map(|(name, list)| format!("!{{!\"{name}\", {list}}}")).join(", ");
        (String::new(), format!("!opencl.kernels = !{{!0}}\n!0 = !{{ptr @k, {sub_nodes}}}\n"))
    }

    /// The rule: an id counts the earlier handles of the same class.
    fn ids(&self) -> Vec<usize> {
        let classes: Vec<_> = self.arguments.iter().filter_map(Argument::class).collect();
        (0..classes.len())
            .map(|i| classes[..i].iter().filter(|&&c| c == classes[i]).count())
            .collect()
    }
}

fn getter(kind: &str, depth: usize) -> String {
    match depth {
        0 => format!("llvm.OpenCL.{kind}.get.resource.id"),
        _ => format!("{kind}{depth}"),
    }
}

/// `lower` verifies its result.
fn run(ir: &str, passes: &str) -> (String, Option<Reflection>) {
    let mut options = Options::default();
    options.passes = Some(passes.to_owned());
    let context = Context::create();
    let module = ocl_opt::parse_ir(&context, ir.as_bytes(), "case").unwrap();
    let reflection = ocl_opt::lower(&module, &options).unwrap();
    (module.to_string(), reflection)
}

fn llc(ir: &str) -> String {
    pipe(llvm("llc").args(["-mtriple=r600", "-mcpu=juniper"]), ir.as_bytes())
}

/// The byte offsets that `KC0[row].lane` operands read.
fn offsets_read(assembly: &str) -> BTreeSet<u32> {
    let operands = assembly.split("KC0[").skip(1).filter_map(|operand| {
        let (row, rest) = operand.split_once("].")?;
        Some(16 * row.parse::<u32>().ok()? + 4 * "XYZW".find(&rest[..1])? as u32)
    });
    operands.collect()
}

const PASS: &str = "r600-lower-image-args";

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(600),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config(128))]

    #[test]
    fn ids_follow_the_rule_on_any_route(case in cases()) {
        let (lowered, _) = run(&case.module(false), PASS);
        prop_assert!(!lowered.contains("llvm.OpenCL"));
        let (folded, _) = run(&lowered, "default<O2>");
        let stored = folded.lines().filter_map(|line| line.trim().strip_prefix("store volatile i32 "));
        let ids: Vec<_> = stored.map(|rest| rest.split(',').next().unwrap().parse().ok()).collect();
        prop_assert_eq!(ids, case.ids().into_iter().map(Some).collect::<Vec<_>>());
    }

    #[test]
    fn a_second_run_changes_nothing(case in cases()) {
        let once = run(&run(&case.module(true), PASS).0, "verify").0;
        prop_assert_eq!(&run(&once, PASS).0, &once);
    }
}

proptest! {
    #![proptest_config(config(32))]

    /// llc's own pass is right for 2D and 3D images that go straight to a getter.
    #[test]
    fn the_layout_equals_that_of_llc(arguments in arguments(&[ImageType::Image2d, ImageType::Image3d])) {
        let ir = Case::direct(arguments).module(true).replace("define internal", "define available_externally");
        let (lowered, _) = run(&ir, PASS);
        prop_assert!(!lowered.contains("llvm.OpenCL"));
        prop_assert_eq!(llc(&lowered), llc(&ir));
    }

    #[test]
    fn reflected_offsets_are_those_that_the_code_reads(arguments in arguments(ImageType::ALL)) {
        let case = Case::direct(arguments);
        let (lowered, reflection) = run(&case.module(true), &format!("{PASS},globaldce"));
        let mut expected = BTreeSet::new();
        for (index, argument) in reflection.unwrap().kernels[0].arguments.iter().enumerate() {
            for binding in &argument.bindings {
                let is_read = match binding.content {
                    Content::ImageSize | Content::ImageFormat => true,
                    Content::Buffer => lowered.contains("store"),
                    _ => matches!(case.arguments[index], Argument::Value("i32" | "float")),
                };
                if let (true, Location::Parameter { offset, .. }) = (is_read, binding.location) {
                    expected.insert(offset);
                }
            }
        }
        prop_assert_eq!(offsets_read(&llc(&lowered)), expected);
    }
}
