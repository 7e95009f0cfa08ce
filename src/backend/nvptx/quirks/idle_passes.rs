//! Leaves out of `-O2` the passes that do not improve ptxas's output.
//!
//! This is LLVM 22's `default<O2>` in its own order, less the vectorisers (PTX computes one lane at a
//! time), the passes for C++, OpenMP and profiles, and three of the eight runs of `instcombine`. The
//! remaining runs decide which loops are unrolled, and which arrays stay in memory. After any change,
//! compare with the benchmark's `code` table.

use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "nvptx-idle-passes",
    program: "LLVM 22's default<O2>",
    fault: "spends a tenth of a compile on passes whose work ptxas repeats or undoes",
    report: None,
};

const COMBINE: &str = "instcombine<no-verify-fixpoint>";
const TIDY: &str = "simplifycfg<switch-range-to-icmp>";
const MERGE: &str =
    "switch-range-to-icmp;switch-to-arithmetic;hoist-common-insts;sink-common-insts";

pub fn second_level() -> String {
    let before_inlining = format!(
        "function(nvvm-intr-range),inferattrs,function(lower-expect,simplifycfg,sroa,early-cse),\
         ipsccp,globalopt,function({COMBINE},{TIDY}),\
         always-inline,require<globals-aa>,function(invalidate<aa>)"
    );
    let while_inlining = format!(
        "sroa,early-cse<memssa>,speculative-execution<only-if-divergent-target>,\
         jump-threading,correlated-propagation,{TIDY},{COMBINE},aggressive-instcombine,\
         tailcallelim,{TIDY},reassociate,constraint-elimination,\
         loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,\
         licm,simple-loop-unswitch),{TIDY},{COMBINE},\
         loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),\
         sroa,vector-combine,mldst-motion,gvn,sccp,bdce,{COMBINE},\
         jump-threading,correlated-propagation,adce,memcpyopt,dse,loop-mssa(licm),\
         simplifycfg<{MERGE}>"
    );
    let after_inlining = format!(
        "float2int,lower-constant-intrinsics,loop(loop-rotate,loop-deletion),loop-load-elim,\
         simplifycfg<{MERGE};forward-switch-cond;switch-to-lookup;no-keep-loops>,\
         loop-unroll<O2>,sroa<preserve-cfg>,infer-alignment,{COMBINE},loop-mssa(licm),\
         alignment-from-assumptions,instsimplify,div-rem-pairs,\
         simplifycfg<switch-range-to-icmp;switch-to-arithmetic;speculate-unpredictables>"
    );
    format!(
        "{before_inlining},cgscc(inline,function({while_inlining}),function-attrs),\
         deadargelim,globalopt,globaldce,function({after_inlining}),globaldce,constmerge"
    )
}
