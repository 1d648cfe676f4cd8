/* Registers the one function of the Rust library with R. */

#include <stdint.h>

#include <Rinternals.h>
#include <R_ext/Rdynload.h>

SEXP savvy_steelyard_call__ffi(SEXP job, SEXP arguments);

/* savvy sets the lowest bit of a result that is an error's message, or a jump that R has begun. */
static SEXP steelyard_call(SEXP job, SEXP arguments) {
    uintptr_t tagged = (uintptr_t) savvy_steelyard_call__ffi(job, arguments);
    SEXP result = (SEXP) (tagged & ~(uintptr_t) 1);
    if (tagged & 1) {
        if (TYPEOF(result) == CHARSXP) {
            Rf_errorcall(R_NilValue, "%s", CHAR(result));
        }
        R_ContinueUnwind(result);
    }
    return result;
}

static const R_CallMethodDef methods[] = {
    {"steelyard_call", (DL_FUNC) &steelyard_call, 2},
    {NULL, NULL, 0}
};

void R_init_steelyard(DllInfo *library) {
    R_registerRoutines(library, NULL, methods, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
