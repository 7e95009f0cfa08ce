//! Runs other programs for the integration tests.

#![allow(dead_code, reason = "each test uses only a part")]

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// One of LLVM 22's programs.
pub fn llvm(program: &str) -> Command {
    Command::new(Path::new(env!("OCL_OPT_LLVM_BINDIR")).join(program))
}

/// Runs a program that must succeed on `input`, and returns what it printed.
pub fn pipe(command: &mut Command, input: &[u8]) -> String {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).and_then(|()| file.rewind()).unwrap();
    let output =
        command.stdin(file).output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{command:?}: {}\n{stderr}{stdout}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

/// The folder of other projects' kernels. They are downloaded on first use.
pub fn corpus() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("corpus");
        pipe(Command::new("scripts/get-corpus").arg(&folder), b"");
        folder
    });
    &FOLDER
}

pub fn darktable_files() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(corpus().join("darktable")).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|end| end == "cl"));
    files.sort();
    files
}

/// Has cargo build a program or an example of the workspace, and returns its path.
pub fn build(name: &str) -> PathBuf {
    static MESSAGES: LazyLock<String> = LazyLock::new(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
        // A smaller selection would give the dependencies other features, and build them again.
        cargo.args(["build", "--message-format=json", "--workspace", "--bins", "--examples"]);
        pipe(cargo.args((!cfg!(debug_assertions)).then_some("--release")), b"")
    });
    let mut programs = MESSAGES.lines().filter_map(|line| {
        let message: serde_json::Value = serde_json::from_str(line).unwrap();
        Some(PathBuf::from(message["executable"].as_str()?))
    });
    programs.find(|path| path.ends_with(name)).unwrap()
}

pub fn ocl_run() -> &'static Path {
    static PATH: LazyLock<PathBuf> = LazyLock::new(|| build("ocl-run"));
    &PATH
}

/// A command that sees conda-forge's lavapipe and validation layer, and no other Vulkan driver.
pub fn with_lavapipe(program: &Path) -> Command {
    let vulkan = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tools/vulkan/share/vulkan");
    assert!(vulkan.exists(), "lavapipe is missing; scripts/test installs it");
    let mut command = Command::new(program);
    command.env("VK_DRIVER_FILES", vulkan.join("icd.d"));
    command.env("VK_LAYER_PATH", vulkan.join("explicit_layer.d"));
    command
}

/// The same for SwiftShader, which is not Mesa's and has no 64-bit types.
pub fn with_swiftshader(program: &Path) -> Command {
    let driver = Path::new("/usr/lib/chromium/vk_swiftshader_icd.json");
    assert!(driver.exists(), "SwiftShader is missing; scripts/test installs it");
    let mut command = with_lavapipe(program);
    command.env("VK_DRIVER_FILES", driver);
    command
}

/// A command whose only Vulkan device is a Radeon RX 6800, which RADV compiles for but cannot run.
pub fn with_radv(program: &Path) -> Command {
    let driver = format!("/usr/share/vulkan/icd.d/radeon_icd.{}.json", std::env::consts::ARCH);
    let mut command = Command::new(program);
    command.env("VK_DRIVER_FILES", driver).env("RADV_FORCE_FAMILY", "navi21");
    command.env("MESA_SHADER_CACHE_DISABLE", "true");
    command
}

/// A command that sees PoCL 7 and no other OpenCL platform.
pub fn with_pocl(program: &Path) -> Command {
    let vendors =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tools/pocl/etc/OpenCL/vendors");
    assert!(vendors.exists(), "PoCL 7 is missing; scripts/test installs it");
    let mut command = Command::new(program);
    command.env("OCL_ICD_VENDORS", vendors);
    command
}

pub fn assemble_ptx(file: &Path) {
    let mut ptxas = Command::new("target/tools/ptxas/nvidia/cuda_nvcc/bin/ptxas");
    pipe(ptxas.args(["-arch=sm_75", "-O0", "-o", "/dev/null"]).arg(file), b"");
}
