//! Tests of the runner. They need a C compiler and an OpenCL driver, such as PoCL, but no GPU.

mod arrays;
mod chains;
mod command_line;
mod compare;
mod compiling;
mod cuda;
mod files;
mod losses;
mod opencl;
mod pictures;
mod suite;
mod support;
mod texels;
mod tiffs;
