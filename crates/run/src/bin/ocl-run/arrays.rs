//! Buffers and values in files: NumPy's `.npy`, or raw bytes.

use std::path::Path;

use ocl_run::files::{self, Array};
use ocl_run::{Error, read_file};

use crate::numbers::Element;

/// The bytes that a file stands for: the numbers of an `.npy` file, or else all of it.
pub fn read(path: &Path, element: Option<Element>) -> Result<Vec<u8>, Error> {
    let bytes = read_file(path)?;
    let numbers = if Array::is_in(&bytes) {
        Array::decode(&bytes).and_then(|array| match element {
            Some(element) => elements(array, element),
            None => Ok(array.bytes),
        })
    } else {
        check_is_raw(&bytes, path, element).map(|()| bytes)
    };
    numbers.map_err(|problem| Error::file(path, problem))
}

fn check_is_raw(bytes: &[u8], path: &Path, element: Option<Element>) -> Result<(), String> {
    let is_text = !may_hold_text(element) && files::is_text(bytes);
    let problem = if let Some(kind) = files::kind_by_contents(bytes).or(is_text.then_some("text")) {
        format!("this is {kind}, and not raw numbers")
    } else if let Some(kind) = promised_kind(path, element) {
        format!("its name says that it is {kind}, but it could be read only as raw bytes")
    } else if let Some(size) =
        element.map(Element::size).filter(|&size| !bytes.len().is_multiple_of(size))
    {
        format!("its {} bytes are no whole number of elements of {size} bytes", bytes.len())
    } else {
        return Ok(());
    };
    Err(format!(
        "{problem}\nSave one array with numpy.save, or write raw:{} to pass the bytes as they are.",
        path.display()
    ))
}

/// Refuses a name under which raw bytes would be taken for something else.
pub fn check_output_name(path: &Path, element: Option<Element>) -> Result<(), String> {
    match promised_kind(path, element).filter(|_| !is_npy(path)) {
        Some(kind) => Err(format!(
            "the name {} says that it is {kind}, but a buffer is saved as .npy, or as raw bytes \
             under a name such as .bin",
            path.display()
        )),
        None => Ok(()),
    }
}

fn promised_kind(path: &Path, element: Option<Element>) -> Option<&'static str> {
    let is_text = files::is_named_as_text(path) && !may_hold_text(element);
    files::kind_by_name(path).or(is_text.then_some("text"))
}

fn may_hold_text(element: Option<Element>) -> bool {
    element.is_some_and(|element| element.scalar_bytes() == 1)
}

fn is_npy(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"))
}

fn elements(array: Array, element: Element) -> Result<Vec<u8>, String> {
    let (wanted, scalar_bytes) = (element.dtype(), element.scalar_bytes());
    let are_flags = array.dtype == "|b1" && scalar_bytes == 1;
    if array.dtype != wanted && !are_flags {
        let found = array.dtype;
        return Err(format!("it holds `{found}`, and the argument takes `{wanted}`; use astype"));
    }
    // Vectors of three lanes may come with their padding or without it.
    let is_padded = element.lanes == 3 && array.shape.len() > 1 && array.shape.ends_with(&[4]);
    let stride = if is_padded { element.size() } else { scalar_bytes * element.lanes };
    if !array.bytes.len().is_multiple_of(stride) {
        return Err(format!("it needs {} numbers for each vector", element.lanes));
    }
    let padding = vec![0; element.size() - stride];
    Ok(array.bytes.chunks(stride).flat_map(|lanes| lanes.iter().chain(&padding)).copied().collect())
}

/// The contents of a file that holds a buffer. The extension of `path` tells the kind of file.
pub fn encode(bytes: &[u8], path: &Path, element: Option<Element>) -> Vec<u8> {
    if !is_npy(path) {
        return bytes.to_vec();
    }
    let array = match element.filter(|element| bytes.len().is_multiple_of(element.size())) {
        Some(element) => {
            let (vectors, used) =
                (bytes.chunks(element.size()), element.scalar_bytes() * element.lanes);
            let mut shape = vec![vectors.len()];
            shape.extend((element.lanes > 1).then_some(element.lanes));
            let bytes = vectors.flat_map(|vector| &vector[..used]).copied().collect();
            Array { dtype: element.dtype(), shape, bytes }
        }
        None => Array { dtype: "|u1".into(), shape: vec![bytes.len()], bytes: bytes.to_vec() },
    };
    array.encode()
}
