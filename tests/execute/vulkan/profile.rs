//! The ways in which Vulkan code is compiled, and the drivers that run it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{build, pipe, with_lavapipe, with_swiftshader};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// What `ocl-opt` makes by default.
    Portable,
    /// What `ocl-run` makes of source.
    Described,
    /// What `ocl-clspv` makes when clvk runs it on lavapipe.
    Clvk,
    /// The same with physical addresses in every kernel.
    Physical,
    /// What a device without 64-bit integers gets.
    LongPairs,
    /// What `ocl-run` makes of source for SwiftShader. All the others run on lavapipe.
    SwiftShader,
    /// What `ocl-clspv` makes for a GPU that keeps subnormal floats. Only the
    /// [strict driver](super::strict) can run it.
    KeepsSubnormals,
}

const CLVK_FEATURES: &str = "--device-features=shaderInt8,shaderInt16,shaderInt64,shaderFloat16,\
    shaderFloat64,storageBuffer8BitAccess,storageBuffer16BitAccess,\
    shaderStorageImageReadWithoutFormat,shaderStorageImageWriteWithoutFormat,\
    VK_SUBGROUP_FEATURE_BASIC_BIT,VK_SUBGROUP_FEATURE_ARITHMETIC_BIT,\
    VK_SUBGROUP_FEATURE_BALLOT_BIT,VK_SUBGROUP_FEATURE_SHUFFLE_BIT,\
    shaderRoundingModeRTEFloat16,shaderRoundingModeRTEFloat32";

impl Profile {
    pub const ON_LAVAPIPE: [Self; 4] =
        [Self::Portable, Self::Described, Self::Clvk, Self::Physical];

    pub fn flags(self) -> Vec<String> {
        static DESCRIBED: LazyLock<Vec<String>> = LazyLock::new(|| offer(with_lavapipe));
        static SWIFTSHADER: LazyLock<Vec<String>> = LazyLock::new(|| offer(with_swiftshader));
        let tuning =
            ["--vulkan-table-buffer", "--device-access-bytes=16", "--device-slow-switches"];
        let clvk = [&tuning[..], &["--clvk", CLVK_FEATURES]].concat();
        let (offered, more): (&[_], &[_]) = match self {
            // lavapipe cannot keep subnormal doubles.
            Self::Portable => (&[], &["-cl-denorms-are-zero"]),
            Self::Described => (&DESCRIBED, &[]),
            Self::Clvk => (&[], &[&clvk[..], &["--device-native-builtins=fabs,mad"]].concat()),
            Self::Physical => {
                let own = [
                    "--vulkan-physical-addressing",
                    "--device-features=bufferDeviceAddress",
                    "--disable-quirk=clvk-unheld-buffers",
                ];
                (&[], &[&clvk[..], &own].concat())
            }
            Self::LongPairs => {
                let images = "--device-features=shaderStorageImageReadWithoutFormat,\
                    shaderStorageImageWriteWithoutFormat";
                (&[], &["--device-features=shaderFloat16,shaderFloat64", images])
            }
            // Clang also reads the kernels that are left out.
            Self::SwiftShader => (
                &SWIFTSHADER,
                &[
                    "-cl-ext=+cl_khr_fp16,+cl_khr_fp64,+__opencl_c_fp64,+__opencl_c_read_write_images",
                ],
            ),
            Self::KeepsSubnormals => {
                (&[], &[&clvk[..], &["--device-features=shaderDenormPreserveFloat32"]].concat())
            }
        };
        offered.iter().cloned().chain(more.iter().map(|flag| flag.to_string())).collect()
    }

    /// A command that sees this profile's driver and no other.
    pub fn command(self, program: &Path) -> Command {
        if self == Self::SwiftShader { with_swiftshader(program) } else { with_lavapipe(program) }
    }
}

fn offer(with_driver: fn(&Path) -> Command) -> Vec<String> {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| build("offer"));
    pipe(&mut with_driver(&PROGRAM), b"").lines().map(str::to_owned).collect()
}
