// A program that links the shim gets this function in place of the weak one
// among the thunks. ../loader/shared.rs then has nothing to load.
extern "C" bool OclHasShim() { return true; }
