//! The call that compiles from memory. `lit/embedding/` has the tests that need a host in C.

use std::process::Command;
use std::time::Duration;

use ocl_opt::ErrorKind::{BadInput, Bug, MissingTool, Unsupported};
use ocl_opt::{CompileError, Isolation, Program, Target, compile};

const KERNEL: &str = "kernel void k(global float *x) { *x = sin(*x); }";

fn program(target: Target, text: &str) -> Program {
    Program::new(target).source("k.cl", text)
}

fn isolation(change: impl FnOnce(&mut Isolation)) -> Isolation {
    let mut isolation = Isolation::default();
    isolation.program = env!("CARGO_BIN_EXE_ocl-opt").into();
    change(&mut isolation);
    isolation
}

fn ptx(program: &Program) -> String {
    String::from_utf8(compile(program).unwrap().code).unwrap()
}

/// The error, which must be the same in a child process.
fn refusal(program: Program) -> CompileError {
    let error = compile(&program).unwrap_err();
    assert_eq!(compile(&program.isolated(isolation(|_| ()))).unwrap_err(), error);
    error
}

fn places(error: &CompileError) -> Vec<String> {
    let positions = error.diagnostics.iter().flat_map(|it| &it.position);
    positions.map(|at| format!("{}:{}:{}", at.file, at.line, at.column)).collect()
}

#[test]
fn it_gives_what_the_program_gives() {
    const FILE: &str = "examples/sharpen.cl";
    let device = "--device-features=shaderInt8,shaderStorageImageWriteWithoutFormat \
                  --device-push-constants=256 --device-native-builtins=fma --vulkan-table-buffer --clvk";
    for (target, options) in [
        (Target::R600, "--emit=obj -mcpu=cayman --r600-texture-base=5"),
        (Target::R600, "--emit=asm -O1"),
        (Target::Nvcl, "--emit=asm -cl-opt-disable"),
        (Target::Cuda, "--emit=asm -mcpu=sm_80 --cuda-global-offset -cl-fast-relaxed-math"),
        (Target::Spirv, "--emit=obj --spirv-version=1.4 -mtriple=spirv32"),
        (Target::Vulkan, &format!("--emit=obj --kernel=sharpen {device}")),
    ] {
        let json = tempfile::NamedTempFile::new().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_ocl-opt"));
        command.args([FILE, "--target", target.name()]).args(options.split(' '));
        let output = command.arg("--reflect").arg(json.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let here = Program::new(target).source(FILE, std::fs::read(FILE).unwrap()).options(options);
        for program in [here.clone(), here.isolated(isolation(|_| ()))] {
            let compiled = compile(&program).unwrap();
            assert!(compiled.code == output.stdout, "{target} {options}");
            assert_eq!(compiled.reflection.to_json(), std::fs::read_to_string(&json).unwrap());
        }
    }
}

#[test]
fn sources_are_linked_and_share_headers() {
    let program = Program::new(Target::Cuda)
        .header("deep/outer.h", "#include \"inner.h\"\ninline int twice(int x) { return 2 * x; }")
        .header("deep/inner.h", "#define INNER 600")
        .source("@a.cl", "#include <deep/outer.h>\nint f(void) { return twice(INNER); }")
        .source(
            "sub/b.cl",
            "#include \"deep/outer.h\"\nint f(void);
             kernel void k(global int *out) { *out = f() + twice(17); }",
        );
    assert!(ptx(&program).contains("1234"));
    assert!(ptx(&program.options("-cl-opt-disable")).contains("600"));
}

#[test]
fn options_are_split_as_by_a_shell() {
    let text = "kernel void k(global int *out) { *out = SUM + sizeof(TEXT) + GONE; }";
    let options = "-D SUM=\"1000 + 200\"\n-DTEXT='\"a b\"' -DGONE=1 -U GONE -D GONE=30 \
                   -cl-no-subgroup-ifp -Werror";
    assert!(ptx(&program(Target::Cuda, text).options(options)).contains("1234"));
}

#[test]
fn wrong_requests_are_bad_input() {
    let options = ["-D", "-DX='", "-v", "@more", "-Wp,-v", "-cl-nonsense", "-cl-std=CL9", "k.cl"];
    let own = ["-mcpu=sm_1", "--emit=exe", "--kernel=absent", "--device-features=wings", "-o x"];
    for options in options.into_iter().chain(own) {
        let error = compile(&program(Target::Cuda, KERNEL).options(options)).unwrap_err();
        assert_eq!(error.kind, BadInput, "{options}: {error}");
    }
    for name in ["", ".", "a/", "a\0b"] {
        assert_eq!(refusal(Program::new(Target::Cuda).source(name, KERNEL)).kind, BadInput);
    }
    assert_eq!(refusal(Program::new(Target::Cuda)).log, "error: there is no source\n");
    assert_eq!(refusal(program(Target::Cuda, KERNEL).source("again.cl", KERNEL)).kind, BadInput);
}

#[test]
fn the_log_has_places_in_sources_and_headers() {
    let warned = program(Target::Vulkan, &format!("#warning care\n{KERNEL}"));
    assert!(compile(&warned).unwrap().log.starts_with("k.cl:1:2: warning: care"));

    let stray = program(Target::Vulkan, "kernel void k(global float *x) { *x *= 0.1; }");
    assert!(compile(&stray).unwrap().log.starts_with("k.cl:1:37: warning: kernel 'k': a constant"));

    let broken = warned.header("h.h", "\n  wrong x;").source("b.cl", "#include \"h.h\"\n#error no");
    let error = refusal(broken);
    assert_eq!((error.kind, places(&error)), (BadInput, vec!["h.h:2:3".into(), "b.cl:2:2".into()]));
    assert!(error.log.starts_with("k.cl:1:2: warning: care"), "{error}");
    assert!(error.log.contains("\nh.h:2:3: error: unknown type name 'wrong'\n"), "{error}");

    let error = refusal(program(Target::R600, "kernel void k(int x) {\n  printf(\"%d\", x);\n}"));
    assert_eq!((error.kind, places(&error)), (Unsupported, vec!["k.cl:2:3".into()]));
    assert!(error.log.starts_with("k.cl:2:3: error: kernel 'k': this target has no printf\n"));
}

#[test]
fn a_crash_of_the_r600_back_end_is_a_refusal() {
    let each = |line: fn(usize) -> String| String::from_iter((0..200).map(line));
    let (loads, stores) =
        (each(|i| format!("float4 v{i} = p[{i}];")), each(|i| format!("*p = v{i};")));
    let text = format!("kernel void k(global volatile float4 *p) {{ {loads} {stores} }}");
    let error = refusal(program(Target::R600, &text));
    assert_eq!(error.kind, Unsupported);
    assert!(error.log.contains("the kernel needs more than R600's"), "{error}");
}

#[test]
fn what_is_not_installed_is_a_missing_tool() {
    let kernel = program(Target::Cuda, KERNEL);
    assert_eq!(refusal(kernel.clone().options("--libclc=/absent")).kind, MissingTool);
    for other in ["/absent", "true"] {
        let program = kernel.clone().isolated(isolation(|it| it.program = other.into()));
        assert_eq!(compile(&program).unwrap_err().kind, MissingTool);
    }
}

/// Macros of which the last, `M40`, stands for 2^40 copies of `text`.
fn doubling(text: &str) -> String {
    let levels = (1..=40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1));
    format!("#define M0 {text}\n{}", String::from_iter(levels))
}

#[test]
fn a_hang_a_crash_or_a_lack_of_memory_in_the_child_is_an_error() {
    let run = |text: String, isolation| compile(&program(Target::Cuda, &text).isolated(isolation));

    let brief = isolation(|it| it.time = Duration::from_millis(300));
    let error = run(doubling("") + "M40", brief).unwrap_err();
    assert_eq!(error.kind, Unsupported);
    assert_eq!(error.log, "error: the compile needs more than its limit of 300ms\n");

    let small = isolation(|it| it.memory_bytes = 64 << 20);
    run(KERNEL.into(), small.clone()).unwrap();
    let error = run(doubling("1,") + "constant int table[] = {M40};", small).unwrap_err();
    assert_eq!(error.kind, Unsupported);
    assert!(error.log.contains("limit of 67108864 bytes of memory"), "{error}");

    let deep = format!("constant int x = {}1;", "!".repeat(1_000_000));
    let error = run(deep, isolation(|_| ())).unwrap_err();
    assert_eq!(error.kind, Bug);
    assert!(error.log.contains("the compiler's process crashed"), "{error}");
}

/// This overflows the 8 MiB of a main thread, let alone the stack of a test.
#[test]
fn a_long_expression_needs_none_of_the_callers_stack() {
    let text = format!("kernel void k(global int *x) {{ *x = {}1234; }}", "~".repeat(10_000));
    assert!(ptx(&program(Target::Cuda, &text)).contains("1234"));
}

/// `docs/embedding.md` has shown this since 913035f.
#[test]
fn the_manuals_example_works() -> Result<(), ocl_opt::CompileError> {
    let text = "kernel void fill(global int *p) { *p = N; }";
    let program = Program::new(Target::Vulkan).source("fill.cl", text).options("-D N=7");
    let compiled = ocl_opt::compile(&program)?;
    assert_eq!(compiled.reflection.kernels[0].name, "fill");
    Ok(())
}
