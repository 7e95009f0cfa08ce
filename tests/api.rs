//! The library, used as a long-running program would use it.

use ocl_opt::inkwell::context::Context;
use ocl_opt::{Format, Options, Source, Target};

fn compile(file: &str, target: Target, format: Format) -> Vec<u8> {
    let mut options = Options::default();
    options.target = Some(target);
    let context = Context::create();
    let (module, _) = ocl_opt::compile_source(&context, &Source::new(file), &options).unwrap();
    ocl_opt::lower(&module, &options).unwrap();
    ocl_opt::emit(&module, format, &options).unwrap()
}

#[test]
fn earlier_modules_leave_no_trace_in_later_ones() {
    let outputs = [
        (Target::Spirv, Format::Object),
        (Target::R600, Format::Object),
        (Target::Cuda, Format::Assembly),
    ];
    for (target, format) in outputs {
        let first = compile("examples/timing/blur.cl", target, format);
        for other in ["examples/sharpen.cl", "examples/timing/zoom.cl", "examples/timing/grey.cl"] {
            compile(other, target, format);
            assert!(compile("examples/timing/blur.cl", target, format) == first, "{target}");
        }
    }
}

/// Left to itself LLVM prints something for each of these, and exits for some.
const AWKWARD: [(&str, &str); 3] = [
    (
        r#"define void @f() { %x = add i32 %x, 1  ret void }
           !llvm.module.flags = !{!0}
           !0 = !{i32 2, !"Debug Info Version", i32 3}"#,
        "the input is not valid IR",
    ),
    (
        r#"define ptx_kernel void @k() "target-cpu"="sm_1" { ret void }"#,
        "'sm_1' is not a processor of nvptx64-nvidia-cuda",
    ),
    (
        r#"declare float @llvm.amdgcn.rcp.f32(float)
           define ptx_kernel void @k(ptr %p, float %x) {
             %y = call float @llvm.amdgcn.rcp.f32(float %x)
             store float %y, ptr %p
             ret void
           }"#,
        "LLVM's back end cannot compile the module",
    ),
];

/// It runs itself again, because LLVM would print past the test harness.
#[test]
fn bad_input_neither_prints_nor_exits() {
    const NAME: &str = "bad_input_neither_prints_nor_exits";
    if std::env::var_os(NAME).is_none() {
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        let output = child.args(["--exact", NAME, "--nocapture"]).env(NAME, "1").output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"));
        return;
    }
    let mut options = Options::default();
    options.target = Some(Target::Cuda);
    for (ir, message) in AWKWARD {
        let context = Context::create();
        let module = ocl_opt::parse_ir(&context, ir.as_bytes(), "input").unwrap();
        let code = ocl_opt::lower(&module, &options)
            .and_then(|_| ocl_opt::emit(&module, Format::Assembly, &options));
        assert_eq!(code.unwrap_err().diagnostics[0].message, message);
    }
}
