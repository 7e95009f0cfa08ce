// The built-ins that libclc gets wrong on every target. Ours are linked first, and so win.

#include "gamma.h"
#include "half_turns.h"
#include "remainder.h"
#include "fract.h"
#include "mad_sat.h"
#include "half_stores.h"
#include "ldexp.h"
#include "underflow.h"
